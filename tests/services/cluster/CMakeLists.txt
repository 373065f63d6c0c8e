umwelt_tests(cluster_tests FOLDERS tests/services/cluster USES umwelt_cluster umwelt_content)
