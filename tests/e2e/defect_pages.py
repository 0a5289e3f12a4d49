"""`./dev docs`: writes the pages of docs/defects from the records."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IMPACTS = ("wrong-data", "crash", "hang", "wrong-error", "minor")
NOTICE = "<!-- Generated from known_issues/ by `./dev docs`. -->"
WORKAROUNDS = ROOT / "known_issues" / "measured" / "workarounds.json"
PAGES = {
    "open-mpi": "Defects of Open MPI",
    "mpich": "Defects of MPICH, Intel MPI and MVAPICH",
    "algorithms": "Defects that show under `--algorithms` or `--components`",
}

Record = dict


def listed(value: str | list[str]) -> list[str]:
    return value if isinstance(value, list) else [value]


def records() -> list[Record]:
    paths = sorted(ROOT.glob("known_issues/*.json"))
    return [record for path in paths for record in json.loads(path.read_text())["issues"]]


def workarounds() -> list[dict]:
    return json.loads(WORKAROUNDS.read_text())


def pages_of(record: Record) -> set[str]:
    if "algorithm" in record:
        return {"algorithms"}
    return {
        "algorithms" if "algorithm" in facts else "open-mpi" if name == "Open MPI" else "mpich"
        for name, facts in record["libraries"].items()
    }


def releases(record: Record) -> str:
    def of(name: str, facts: dict) -> str:
        seen = listed(facts["seen"])
        span = seen[0] if len(seen) == 1 else f"{seen[0]} to {seen[-1]}"
        fixed = f", fixed in {' and '.join(listed(facts['fixed']))}" if "fixed" in facts else ""
        under = f" under `{facts['algorithm']}`" if "algorithm" in facts else ""
        abi = f" through the {facts['abi']} ABI" if "abi" in facts else ""
        return f"{name} {span}{abi}{under}{fixed}"

    return "; ".join(of(name, facts) for name, facts in record["libraries"].items())


def conditions(record: Record) -> str:
    ranks = record.get("ranks", {})
    parts = [
        "ranks " + " ".join(f"{word} {count}" for word, count in ranks.items()) if ranks else "",
        "across hosts" if "min_hosts" in record else "",
        "several ranks on a host" if "min_ranks_per_host" in record else "",
        "intermittent" if record.get("intermittent") else "",
        *(f"`{name}`" for name in listed(record.get("algorithm", []))),
    ]
    return ", ".join(part for part in parts if part)


def row(record: Record) -> str:
    name = f"[{record['id']}]({record['program']})" if "program" in record else record["id"]
    text = f"{record['reason']}<br>{record['details']}" if "details" in record else record["reason"]
    reason = re.sub(r"\bMPIX?_\w+", r"`\g<0>`", text).replace("*", r"\*")
    link = f" [Report]({record['link']})" if "link" in record else ""
    return f"| {name} | {reason}{link} | {releases(record)} | {conditions(record)} |"


def page(name: str) -> str:
    lines = [f"# {PAGES[name]}", "", NOTICE, "", "[How to read this page](README.md)."]
    for impact in IMPACTS:
        own = [one for one in records() if name in pages_of(one) and one["impact"] == impact]
        if own:
            lines += ["", f"## `{impact}`", "", "| Defect | What goes wrong | Seen in | When |"]
            lines += ["|---|---|---|---|", *map(row, own)]
    return "\n".join(lines) + "\n"


def generated() -> dict[Path, str]:
    return {ROOT / "docs" / "defects" / f"{name}.md": page(name) for name in PAGES}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text)
