#include <csignal>
#include <cstdio>

#include "window/app.hpp"

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);
  try {
    const std::variant<window::Options, int> parsed = window::parse_options(argc, argv);
    if (const int* status = std::get_if<int>(&parsed)) return *status;
    const tb::Result<> result = window::run(std::get<window::Options>(parsed));
    if (result) return 0;
    std::fprintf(stderr, "tickback-arena: %s\n", arena::plain_text(result.error().message).c_str());
    return result.error().kind == tb::Error::Kind::bad_input ? 2 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tickback-arena: %s\n", error.what());
    return 1;
  }
}
