find_package(OpenSSL 3 REQUIRED)
find_path(USRSCTP_INCLUDE_DIR usrsctp.h REQUIRED)
find_library(USRSCTP_LIBRARY usrsctp REQUIRED)

tickback_library(webrtc dtls.cpp gateway.cpp sctp.cpp stun.cpp)
target_link_libraries(tickback_webrtc PUBLIC tickback::core PRIVATE OpenSSL::SSL OpenSSL::Crypto ${USRSCTP_LIBRARY})
target_include_directories(tickback_webrtc SYSTEM PRIVATE ${USRSCTP_INCLUDE_DIR})
