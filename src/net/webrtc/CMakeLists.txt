find_package(OpenSSL 3 REQUIRED)

tickback_library(webrtc dtls.cpp gateway.cpp sctp.cpp stun.cpp)
target_link_libraries(tickback_webrtc PUBLIC tickback::core PRIVATE OpenSSL::SSL OpenSSL::Crypto)
