tickback_library(udp clock.cpp resolve.cpp socket.cpp socket_address.cpp)
target_link_libraries(tickback_udp PUBLIC tickback::base)
