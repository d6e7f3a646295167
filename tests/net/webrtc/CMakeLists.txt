if(NOT TARGET tickback::webrtc)
  return()
endif()
find_package(OpenSSL REQUIRED)

add_library(test_browser STATIC ../../support/browser.cpp)
tickback_strict(test_browser)
tickback_unoptimised(test_browser)
target_include_directories(test_browser PUBLIC ../.. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_browser PUBLIC tickback::webrtc OpenSSL::SSL)

tickback_test(webrtc SOURCES gateway_test.cpp LINK test_browser)
