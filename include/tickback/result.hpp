#pragma once

#include <string>
#include <tl/expected.hpp>
#include <utility>

namespace tb {

struct Error {
  enum class Kind {
    bad_input,  ///< A file, setting or description is wrong; the caller can mend it.
    system,     ///< The machine or the network refused.
  };

  /// One line that names the cause. For a file it starts with `name:line: `.
  std::string message;
  Kind kind = Kind::bad_input;
};

template <class T = void>
using Result = tl::expected<T, Error>;

[[nodiscard]] inline tl::unexpected<Error> fail(std::string message,
                                                Error::Kind kind = Error::Kind::bad_input) {
  return tl::unexpected<Error>(Error{std::move(message), kind});
}

[[nodiscard]] inline tl::unexpected<Error> fail(Error error) {
  return tl::unexpected<Error>(std::move(error));
}

}  // namespace tb
