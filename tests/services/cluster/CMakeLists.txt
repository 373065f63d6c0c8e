umwelt_tests(cluster_tests
  FOLDERS tests/services/cluster tests/services/cluster/member tests/services/cluster/placement
  USES umwelt_content umwelt_simulated_database umwelt_private_postgres)
