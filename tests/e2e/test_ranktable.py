"""The commands that read rank tables and start no ranks."""

import csv
import json

import pytest

from support import ROOT, SHARED

EXAMPLES = ROOT / "ranktables"
PUBLIC = SHARED / "ranktables"


def example(name):
    return json.loads((EXAMPLES / f"{name}.json").read_text())


def save(folder, table):
    path = folder / "table.json"
    path.write_text(json.dumps(table, indent=2))
    return path


def public_tables():
    if not PUBLIC.exists():
        return []
    with (PUBLIC / "INDEX.tsv").open() as index:
        rows = csv.DictReader(index, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [pytest.param(row, id=row["file"]) for row in rows]


@pytest.mark.parametrize("row", public_tables())
def test_public_table_gets_its_verdict_and_counts(commtest, row):
    result = commtest.run("ranktable", "check", PUBLIC / row["file"])
    accepted = row["hccl_verdict_model_labelled_from_source"] == "accept"
    assert result.code == (0 if accepted else 1), result.output
    table = result.report["ranktable"]
    assert str(table.get("ranks", "-")) == row["ranks"]
    if accepted:
        assert str(table["servers"]) == row["servers"]
    if "(line " in row["why"]:
        assert f"(line {result.findings('syntax')[0]['line']})" in row["why"]


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_example_is_clean(commtest, path):
    result = commtest.run("ranktable", "check", path)
    assert (result.code, result.report["findings"]) == (0, [])


def test_check_gives_pointer_value_and_mend_of_every_problem(commtest, tmp_path):
    table = example("two_servers_8")
    table["server_list"][0]["device"][1]["device_ip"] = "<b>\x1b[2J"
    table["server_list"][1]["device"][3]["rank_id"] = "6"
    result = commtest.run("ranktable", "check", save(tmp_path, table), "--html", "page.html")
    assert result.code == 1
    assert [(one["pointer"], one["value"]) for one in result.report["findings"]] == [
        ("/server_list/0/device/1/device_ip", "<b>\x1b[2J"),
        ("/server_list/1/device/3/rank_id", "6"),
    ]
    assert "unused: 7" in result.stdout
    assert "\x1b" not in result.stdout
    assert "<b>\\u001b" not in (tmp_path / "page.html").read_text()
    assert result.junit.getroot().get("failures") == "2"


def test_chip_and_strict_change_the_verdict(commtest, tmp_path):
    table = example("two_servers_8")
    del table["server_list"][1]["device"][0]["device_ip"]
    path = save(tmp_path, table)
    flags = {(): 0, ("--strict",): 1, ("--chip", "910b"): 1, ("--chip", "A3"): 0, ("--chip=x",): 2}
    assert {some: commtest.plain("ranktable", "check", path, *some).code for some in flags} == flags


def test_unreadable_input_exits_2_with_the_cause(commtest, tmp_path):
    (tmp_path / "deep.json").write_text("[" * 1_000_000)
    with (tmp_path / "huge.json").open("w") as file:
        file.truncate(257 << 20)
    causes = {
        "absent.json": "No such file",
        ".": "Is a directory",
        "deep.json": "deeper than 64",
        "huge.json": "limit of 256 MiB",
    }
    for path, cause in causes.items():
        result = commtest.plain("ranktable", "check", path)
        assert (result.code, cause in result.stderr) == (2, True), result.output


def test_show_prints_pods_servers_and_ranks(commtest):
    lines = commtest.plain("ranktable", "show", EXAMPLES / "two_pods_8.json").stdout.splitlines()
    assert lines[0].endswith("a 1.2 rank table, 8 ranks, 4 servers, 2 pods")
    assert lines[-4:] == [
        "    rank 5: device 1",
        "  server node4 at 192.0.2.4: ranks 6-7",
        "    rank 6: device 0",
        "    rank 7: device 1",
    ]
    assert "pod west: ranks 4-7" in lines


@pytest.mark.parametrize("command", ["show", "convert", "hostfile"])
def test_no_file_is_replaced_on_failure(commtest, tmp_path, command):
    table = example("one_server_4")
    path = save(tmp_path, table)
    assert commtest.plain("ranktable", command, path, "-o", "./table.json").code == 2
    assert json.loads(path.read_text()) == table

    table["server_list"][0]["device"][0]["rank_id"] = "4"
    (tmp_path / "old").write_text("kept")
    result = commtest.plain("ranktable", command, save(tmp_path, table), "-o", "old")
    assert (result.code, (tmp_path / "old").read_text()) == (1, "kept")
    assert "/server_list/0/device/0/rank_id" in result.stderr


def test_convert_cleans_a_table_as_people_have_it(commtest, tmp_path):
    table = example("two_pods_8") | {"site": {"rack": 7}}
    text = json.dumps(table, indent=2).replace('"3"', "3").replace('"1.2",', "1.2, // A3")
    (tmp_path / "t.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert commtest.plain("ranktable", "check", "t.json").code == 1
    assert json.loads(commtest.plain("ranktable", "convert", "t.json").stdout) == table


def test_convert_does_not_guess_at_a_mend(commtest, tmp_path):
    path = save(tmp_path, example("two_servers_8") | {"server_count": "3"})
    result = commtest.plain("ranktable", "convert", path)
    assert (result.code, result.stdout) == (1, "")
    assert "/server_count" in result.stderr


@pytest.mark.parametrize(
    ("name", "there", "back"), [("group_cloud_4", "1.0", "cloud"), ("two_pods_8", "1.1", "1.2")]
)
def test_convert_goes_there_and_back(commtest, tmp_path, name, there, back):
    table = example(name) | {"collective_id": "job"}
    commtest.plain("ranktable", "convert", save(tmp_path, table), "--to", there, "-o", "t.json")
    assert (
        json.loads(commtest.plain("ranktable", "convert", "t.json", "--to", back).stdout) == table
    )


@pytest.mark.parametrize(
    ("name", "layout", "cause"),
    [
        ("two_servers_8", "2.0", "would be invented"),
        ("two_layers_2", "1.0", "would be invented"),
        ("two_servers_8", "1.1", "collective_id"),
        ("two_servers_8", "cloud", "pod_name"),
        ("host_ranks_3", "1.0", 'device_id = "-1"'),
        ("two_servers_8", "3", "unknown layout"),
    ],
)
def test_convert_invents_nothing(commtest, name, layout, cause):
    result = commtest.plain("ranktable", "convert", EXAMPLES / f"{name}.json", "--to", layout)
    assert (result.code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_convert_moves_no_rank(commtest, tmp_path):
    table = example("two_servers_8")
    for server, name in zip(table["server_list"], ("node9", "node10"), strict=True):
        server |= {"server_id": name, "pod_name": name}
    result = commtest.plain("ranktable", "convert", save(tmp_path, table), "--to", "cloud")
    assert (result.code, "would move" in result.stderr) == (2, True)


def test_hostfile_follows_the_ranks_not_the_file(commtest, tmp_path):
    table = example("two_servers_8")
    table["server_list"].reverse()

    def hosts(*flags):
        return commtest.plain("ranktable", "hostfile", save(tmp_path, table), *flags)

    assert hosts().stdout == "node1 slots=4\nnode2 slots=4\n"
    assert hosts("--host-ip").stdout == "192.0.2.1 slots=4\n192.0.2.2 slots=4\n"

    table["server_list"][0]["device"][0]["rank_id"] = "3"
    table["server_list"][1]["device"][3]["rank_id"] = "4"
    assert (hosts().code, "--format rankfile" in hosts().stderr) == (2, True)
    assert hosts("--format", "slurm").stdout.split() == [f"node{n}" for n in "11121222"]
    assert "rank 3=node2 slot=0\nrank 4=node1 slot=3\n" in hosts("--format", "rankfile").stdout


@pytest.mark.parametrize("server_id", ["rack 2", "a\nb slots=9", "-v", "0", "127.0.0.1", "NODE1"])
def test_hostfile_refuses_an_id_that_is_no_host_of_its_own(commtest, tmp_path, server_id):
    table = example("two_servers_8")
    table["server_list"][1]["server_id"] = server_id
    result = commtest.plain("ranktable", "hostfile", save(tmp_path, table))
    assert (result.code, result.stdout) == (2, "")
    assert json.dumps(server_id) in result.stderr
