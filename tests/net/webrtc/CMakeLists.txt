find_library(USRSCTP_LIBRARY usrsctp)
if(NOT TARGET tickback::webrtc OR NOT USRSCTP_LIBRARY)
  message(NOTICE "Leaving out the tests of WebRTC and the fuzzers, which need OpenSSL 3 and usrsctp")
  return()
endif()
find_package(OpenSSL REQUIRED)

add_library(test_browser STATIC ../../support/browser.cpp ../../support/usrsctp_peer.cpp)
tickback_strict(test_browser)
tickback_unoptimised(test_browser)
target_include_directories(test_browser PUBLIC ../.. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_browser PUBLIC tickback::webrtc OpenSSL::SSL ${USRSCTP_LIBRARY})

tickback_test(webrtc SOURCES gateway_test.cpp LINK test_browser)
