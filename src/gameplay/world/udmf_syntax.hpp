#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <tickback/result.hpp>
#include <vector>

namespace tb::wad {

/// A block such as `vertex { x = 1; y = 2; }`. An assignment outside any block comes as one with no kind.
struct UdmfBlock {
  struct Field {
    std::string name;        ///< In lower case.
    std::string_view value;  ///< Without its quotes. It points into the text.
  };

  std::string kind;  ///< In lower case.
  int line = 0;
  std::vector<Field> fields;
};

/// Calls `take` with each block in turn, until that fails. An error reads `TEXTMAP:line: cause`.
[[nodiscard]] Result<> read_udmf_blocks(std::string_view text,
                                        const std::function<Result<>(const UdmfBlock&)>& take);

}  // namespace tb::wad
