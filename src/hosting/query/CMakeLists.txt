tickback_library(query
  browser.cpp browser_sockets.cpp info_reply.cpp limiter.cpp list_check.cpp master.cpp nat_server.cpp relay.cpp
  responder.cpp server_list.cpp wire.cpp)
target_link_libraries(tickback_query PUBLIC tickback::access tickback::udp PRIVATE Sodium::Sodium)
