# A node, alone or not. It links no gRPC, so that a simulation need not.
umwelt_library(umwelt_cluster
  FOLDERS services/cluster ./peers ./channels ./shards ./sessions ./admin ./reload
  USES umwelt_actors umwelt_store)

umwelt_library(umwelt_placement FOLDERS services/cluster/placement)

# What makes a node one of many.
umwelt_library(umwelt_member
  FOLDERS services/cluster/member services/cluster/mesh
  USES umwelt_cluster umwelt_rpc umwelt_placement)
