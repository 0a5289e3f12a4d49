// Statuses that the user sets.

#include <climits>
#include <cstdint>

#include "suites/env/calls.hpp"
#include "suites/env/topics.hpp"
#include "suites/kit/live_stage.hpp"

namespace commtest::suites::env {
namespace {

constexpr const char* kStatusRecipes[] = {"MPI_CHAR", "MPI_DOUBLE", "contiguous(3, MPI_INT)",
                                          "vector(2, 2, 5, MPI_SHORT)",
                                          "struct(2, {1, 2}, {0, 8}, {MPI_INT, MPI_DOUBLE})"};

using SetElements = std::function<bool(MPI_Status*, MPI_Datatype, MPI_Count)>;

void expect_elements(Context& t, const char* call, const MPI_Status& status, MPI_Datatype type,
                     std::int64_t per_item, MPI_Count elements) {
  const auto as_int = [](MPI_Count number) {
    return number > INT_MAX ? MPI_UNDEFINED : static_cast<int>(number);
  };
  MPI_Count all = -1;
  int found = -1;
  if (CHECK_SYNC_MPI(t, MPI_Get_elements_x(&status, type, &all)))
    expect(t, call, "number from MPI_Get_elements_x", all, elements);
  if (CHECK_SYNC_MPI(t, MPI_Get_elements(&status, type, &found)))
    expect(t, call, "number from MPI_Get_elements", found, as_int(elements));
  if (CHECK_SYNC_MPI(t, MPI_Get_count(&status, type, &found)))
    expect(t, call, "number from MPI_Get_count", found,
           elements % per_item == 0 ? as_int(elements / per_item) : MPI_UNDEFINED);
}

void elements_read_back(Context& t, const char* call, MPI_Count most, const SetElements& set) {
  kit::LiveStage stage(t);
  for (const char* recipe : kStatusRecipes) {
    const kit::Model& model = kit::model_of(recipe);
    MPI_Datatype type = stage.handle_of(model);
    for (const MPI_Count elements :
         {0LL, 1LL, 2LL, 12LL, 1201LL, INT_MAX - 7LL, INT_MAX + 5LL, 12LL << 32}) {
      // For mixed elements a library may count one item at a time, which would take minutes.
      if (elements > most || (elements > 1201 && std::string_view(recipe).starts_with("struct")))
        continue;
      t.trial({call, {{"datatype", recipe}, {"count", elements}}}, [&] {
        MPI_Status status{};
        status.MPI_SOURCE = 3;
        status.MPI_TAG = 4;
        const int cancelled = static_cast<int>(elements % 2);
        SETUP_MPI(t, MPI_Status_set_cancelled(&status, cancelled));
        if (!set(&status, type, elements)) return;
        expect_elements(t, call, status, type, model.map.elements(), elements);
        int flag = -1;
        SETUP_MPI(t, MPI_Test_cancelled(&status, &flag));
        t.check(status.MPI_SOURCE == 3 && status.MPI_TAG == 4 && (flag != 0) == (cancelled != 0),
                call, {ProblemKind::stray_write, "changes another field of the status"});
      });
    }
  }
}

void set_elements(Context& t) {
  elements_read_back(t, "MPI_Status_set_elements", INT_MAX,
                     [&](MPI_Status* status, MPI_Datatype type, MPI_Count count) {
                       return CHECK_MPI(
                           t, MPI_Status_set_elements(status, type, static_cast<int>(count)));
                     });
  elements_read_back(t, "MPI_Status_set_elements_x", LLONG_MAX,
                     [&](MPI_Status* status, MPI_Datatype type, MPI_Count count) {
                       return CHECK_MPI(t, MPI_Status_set_elements_x(status, type, count));
                     });
}

void set_large_elements(Context& t) {
  elements_read_back(t, "MPI_Status_set_elements_c", LLONG_MAX,
                     [&](MPI_Status* status, MPI_Datatype type, MPI_Count count) {
                       return CHECK_MPI(t, MPI_Status_set_elements_c(status, type, count));
                     });
}

void fields_have_accessors(Context& t) {
  for (const auto& [source, tag, error] : {std::tuple(1, 2, MPI_ERR_IO),
                                           {MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_SUCCESS},
                                           {MPI_PROC_NULL, INT_MAX, MPI_ERR_ARG}}) {
    MPI_Status status{};
    status.MPI_SOURCE = status.MPI_TAG = status.MPI_ERROR = -99;
    CHECK_MPI(t, MPI_Status_set_source(&status, source));
    CHECK_MPI(t, MPI_Status_set_tag(&status, tag));
    CHECK_MPI(t, MPI_Status_set_error(&status, error));
    expect(t, "MPI_Status_set_source", "MPI_SOURCE", status.MPI_SOURCE, source);
    expect(t, "MPI_Status_set_tag", "MPI_TAG", status.MPI_TAG, tag);
    expect(t, "MPI_Status_set_error", "MPI_ERROR", status.MPI_ERROR, error);
    int found = -99;
    CHECK_MPI(t, MPI_Status_get_source(&status, &found));
    expect(t, "MPI_Status_get_source", "source", found, source);
    CHECK_MPI(t, MPI_Status_get_tag(&status, &(found = -99)));
    expect(t, "MPI_Status_get_tag", "tag", found, tag);
    CHECK_MPI(t, MPI_Status_get_error(&status, &(found = -99)));
    expect(t, "MPI_Status_get_error", "error", found, error);
  }
}

}  // namespace

harness::Cases status_cases() {
  const char* const source = "Associating Information with Status";
  return {
      {.id = "env.status.elements",
       .claim =
           "The basic elements that are set in a status read back, for any datatype and past 2^31.",
       .source = source,
       .needs = {.symbols = {"MPI_Status_set_elements_x", "MPI_Get_elements_x"}},
       .run = set_elements},
      {.id = "env.status.large_count",
       .claim = "So do those of MPI_Status_set_elements_c.",
       .source = source,
       .needs = {.symbols = {"MPI_Status_set_elements_c", "MPI_Get_elements_x"}},
       .run = set_large_elements},
      {.id = "env.status.fields",
       .claim = "The accessors of a status set and get its source, its tag and its error.",
       .source = "Return Status",
       .needs = {.symbols = {"MPI_Status_get_error", "MPI_Status_get_source", "MPI_Status_get_tag",
                             "MPI_Status_set_error", "MPI_Status_set_source",
                             "MPI_Status_set_tag"}},
       .run = fields_have_accessors}};
}

}  // namespace commtest::suites::env
