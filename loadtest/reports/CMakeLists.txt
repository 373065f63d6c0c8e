umwelt_library(umwelt_reports FOLDERS loadtest/reports USES umwelt_bots)

# A report needs no other file, so the binary carries the page, its script and Chart.js.
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
file(READ ${CHART_JS} chart_js)
file(READ page/report.js report_js)
file(READ page/report.html page)
string(CONFIGURE "${page}" page @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${CHART_JS} page/report.js page/report.html)
configure_file(page_template.cc.in page_template.cc @ONLY)
target_sources(umwelt_reports PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_template.cc)
