#include "window/ui/server_list.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "arena/shared/messages.hpp"
#include "window/ui/theme.hpp"

namespace window {
namespace {

using Entry = tb::ServerBrowser::Entry;
using Answer = tb::ServerBrowser::State;

std::array<std::string, 4> cells_of(const Entry& server) {
  const tb::ServerFacts& facts = server.facts;
  const std::string address = to_string(server.address);
  if (server.state != Answer::answered)
    return {address, "", "", server.state == Answer::waiting ? "..." : "silent"};
  return {(facts.hostname.empty() ? address : arena::plain_text(facts.hostname)) +
              (facts.restricted ? " (restricted)" : ""),
          arena::plain_text(facts.map),
          fmt::format("{}/{}", facts.clients - facts.bots, facts.max_clients) +
              (facts.bots > 0 ? fmt::format(" +{} bot{}", facts.bots, facts.bots == 1 ? "" : "s") : ""),
          server.through_master ? "NAT" : fmt::format("{:.0f} ms", tb::to_seconds(server.ping) * 1000)};
}

}  // namespace

void ServerList::refresh(const std::string& master) {
  browser_.reset();
  const tb::Result<> asked = tb::resolve_all(master).and_then([&](const std::vector<tb::Address>& addresses) {
    return tb::ServerBrowser::create({.servers = &filter_}).map([&](tb::ServerBrowser&& browser) {
      browser_.emplace(std::move(browser)).list(addresses);
    });
  });
  trouble_ = asked ? "" : asked.error().message;
}

std::optional<tb::Address> ServerList::draw(std::string& master) {
  ImGui::SetNextItemWidth(-110 * ui_scale());
  const bool entered = ImGui::InputTextWithHint("##master", "A master's HOST:PORT", &master,
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  master.resize(std::min<std::size_t>(master.size(), 255));
  ImGui::SameLine();
  if (ImGui::Button("Refresh", {-1, 0}) || entered) refresh(master);
  if (!browser_) {
    plain_line(trouble_.empty() ? "There is no default master. `tickback master` runs one." : trouble_,
               trouble_.empty() ? faint_ink : alarm);
    return std::nullopt;
  }
  sockets_.exchange(*browser_);
  const Answer list = browser_->masters().front().state;
  if (!browser_->servers().empty()) {
    if (list == Answer::silent)
      plain_line("Part of the list did not arrive, so servers may be missing.", alarm);
    return draw_table(*browser_);
  }
  const bool has_answered = list == Answer::answered;
  plain_line(browser_->busy() ? "Asking the master..."
             : has_answered   ? "The master knows no server."
                              : "The master does not answer.",
             faint_ink);
  return std::nullopt;
}

std::optional<tb::Address> ServerList::draw_table(const tb::ServerBrowser& browser) {
  std::vector<const Entry*> servers;
  for (const Entry& server : browser.servers()) servers.push_back(&server);
  std::ranges::stable_sort(servers, {}, [](const Entry* server) {
    return std::tuple(server->state != Answer::answered, server->through_master.has_value(), server->ping);
  });
  std::optional<tb::Address> picked;
  if (!ImGui::BeginTable("servers", 4,
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX))
    return picked;
  for (const auto& [title, weight] :
       {std::pair("Click to join", 4.F), {"Map", 2.3F}, {"Players", 2.6F}, {"Ping", 1.3F}})
    ImGui::TableSetupColumn(title, ImGuiTableColumnFlags_WidthStretch, weight);
  ImGui::TableSetupScrollFreeze(0, 1);
  ImGui::TableHeadersRow();
  ImGuiListClipper visible;
  for (visible.Begin(static_cast<int>(servers.size())); visible.Step();) {
    for (int row = visible.DisplayStart; row < visible.DisplayEnd; ++row) {
      const Entry& server = *servers[static_cast<std::size_t>(row)];
      ImGui::PushID(row);
      ImGui::TableNextColumn();
      if (ImGui::Selectable("##row", false, ImGuiSelectableFlags_SpanAllColumns)) picked = server.address;
      ImGui::PopID();
      ImGui::SameLine(0, 0);
      int column = 0;
      for (const std::string& cell : cells_of(server)) {
        if (column++ > 0) ImGui::TableNextColumn();
        plain_line(cell, server.state == Answer::answered ? ink : faint_ink);
      }
    }
  }
  ImGui::EndTable();
  return picked;
}

}  // namespace window
