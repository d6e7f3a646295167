#pragma once

#include <functional>
#include <string_view>

#include "inspector/inspection.hpp"

namespace inspector {

/// Writes one HTML file, in pieces. It needs nothing else, and asks the network for nothing.
void write_page(const Findings& findings, std::string_view title,
                const std::function<void(std::string_view)>& write);

// The files of the folder `page`, which the build compiles in.
[[nodiscard]] std::string_view page_markup();
[[nodiscard]] std::string_view page_script();

}  // namespace inspector
