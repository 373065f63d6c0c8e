umwelt_library(umwelt_scenarios FOLDERS loadtest/scenarios/crowd ../field ../full_map
  USES umwelt_bots)

# For drills and tests. It is no part of `umwelt`.
umwelt_library(umwelt_trading FOLDERS loadtest/scenarios/trading USES umwelt_bots)
set_target_properties(umwelt_trading PROPERTIES EXCLUDE_FROM_ALL ON)
