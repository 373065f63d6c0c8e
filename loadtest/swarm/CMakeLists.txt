umwelt_library(umwelt_swarm FOLDERS loadtest/swarm USES umwelt_admin_client)
