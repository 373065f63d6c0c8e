version: v2
lint:
  use: [STANDARD, COMMENTS]
  disallow_comment_ignores: true
  ignore_only:
    # Game, Admin and Peer are in the path of every call, so clients would break if they were renamed.
    SERVICE_SUFFIX: [umwelt/v1/admin.proto, umwelt/v1/cluster.proto, umwelt/v1/game.proto]
    # The calls about an account share their messages, and so do the two ends of a link between
    # nodes. Generated code has those names.
    RPC_REQUEST_RESPONSE_UNIQUE: &shared [umwelt/v1/admin.proto, umwelt/v1/cluster.proto]
    RPC_REQUEST_STANDARD_NAME: *shared
    RPC_RESPONSE_STANDARD_NAME: *shared
    # Neither Game nor Admin imports these, so they are no part of the reference. There a field has a
    # comment where its name does not say it all.
    COMMENT_FIELD: &internal
      - umwelt/v1/cluster.proto
      - umwelt/v1/load.proto
      - umwelt/v1/peer.proto
      - umwelt/v1/state.proto
      - umwelt/v1/stimulus.proto
      - umwelt/v1/world.proto
    COMMENT_ENUM_VALUE: *internal
    COMMENT_ONEOF: *internal
breaking:
  use: [FILE]
