#include "window/ui/menu.hpp"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <tickback/console.hpp>

#include "arena/shared/messages.hpp"
#include "window/ui/theme.hpp"

namespace window {

void Menu::browse() {
  servers_.refresh(preferences_.master);
  turn_to_servers_ = true;
}

void Menu::ask_about(std::optional<KeyChange> change) {
  key_change_ = std::move(change);
  asked_at_ = ImGui::GetTime();
}

void Menu::ask_for_password(std::optional<Destination> destination) {
  locked_ = std::move(destination);
  password_.clear();
}

bool Menu::offer(Button button) {
  const std::optional<Action> action = std::exchange(binding_, std::nullopt);
  if (!action) return false;
  if (button == button_named("Escape")) return true;
  // An action that had this key takes the other's, so that none is left without.
  for (std::string& key : preferences_.keys) {
    if (button_named(key) == button) key = preferences_.key(*action);
  }
  preferences_.key(*action) = name_of(button);
  return true;
}

std::string Menu::draw(const Situation& situation) {
  const float scale = ui_scale();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(700 * scale, screen.x), std::min(600 * scale, screen.y)});
  ImGui::Begin("menu", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(Font::large)]);
  plain_line("TICKBACK", accent);
  ImGui::PopFont();
  std::string command = key_change_ ? draw_key_change(*key_change_)
                        : locked_   ? draw_password(*locked_, situation.trouble)
                                    : draw_pages(situation);
  ImGui::End();
  return command;
}

std::string Menu::draw_key_change(const KeyChange& change) {
  ImGui::PushTextWrapPos();
  plain_line("The key of " + arena::plain_text(change.server) + " has changed", alarm);
  ImGui::Spacing();
  plain_line(
      "This server answered with another key than on your last visit. Its operator may have replaced the "
      "key, or "
      "someone may be posing as the server. You have not joined, and it has not been told who you are.");
  for (const auto& [title, key] :
       {std::pair("Remembered key", change.remembered), {"New key", change.offered}}) {
    heading(title);
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(Font::fixed)]);
    plain_line(key.hex());
    ImGui::PopFont();
  }
  ImGui::Spacing();
  plain_line("Accept the new key only if the server's operator confirms it.", faint_ink);
  ImGui::PopTextWrapPos();
  ImGui::Spacing();

  const ImVec2 size{(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2,
                    40 * ui_scale()};
  const bool declined = ImGui::Button("Do not join", size);
  ImGui::SameLine();
  // The second half of a double click on the list of servers must not answer the question.
  ImGui::BeginDisabled(ImGui::GetTime() < asked_at_ + 1);
  const bool accepted = ImGui::Button("Accept the new key and join", size);
  ImGui::EndDisabled();
  std::string command = accepted ? "connect " + tb::quote(change.server) + ' ' + change.offered.hex() : "";
  if (accepted || declined) key_change_.reset();
  return command;
}

std::string Menu::draw_password(const Destination& destination, std::string_view trouble) {
  ImGui::PushTextWrapPos();
  plain_line(trouble, alarm);
  ImGui::PopTextWrapPos();
  heading("Password");
  if (!ImGui::IsAnyItemActive() && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(-1);
  const bool entered = ImGui::InputText("##password", &password_,
                                        ImGuiInputTextFlags_Password | ImGuiInputTextFlags_EnterReturnsTrue);
  const ImVec2 size{(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2,
                    40 * ui_scale()};
  const bool declined = ImGui::Button("Do not join", size);
  ImGui::SameLine();
  std::string command;
  if (ImGui::Button("Join", size) || entered) {
    passwords_[destination.server] = password_;
    command = "connect " + tb::quote(destination.server) + ' ' + tb::quote(destination.key);
  }
  if (declined) ask_for_password(std::nullopt);
  return command;
}

std::string Menu::draw_pages(const Situation& situation) {
  ImGui::PushTextWrapPos();
  plain_line(situation.trouble.empty() ? "What you saw is what you hit." : situation.trouble,
             situation.trouble.empty() ? faint_ink : alarm);
  ImGui::PopTextWrapPos();
  ImGui::Spacing();

  std::string command;
  const auto page = [](const char* title, bool turn_to, const auto& draw_page) {
    if (!ImGui::BeginTabItem(title, nullptr, turn_to ? ImGuiTabItemFlags_SetSelected : 0)) return;
    draw_page();
    ImGui::EndTabItem();
  };
  if (ImGui::BeginTabBar("pages")) {
    page("Play", false, [&] { command = draw_play(situation); });
    page("Servers", std::exchange(turn_to_servers_, false), [&] {
      if (const std::optional<tb::Address> picked = servers_.draw(preferences_.master))
        command = "connect " + to_string(*picked);
    });
    page("Settings", false, [&] { draw_settings(); });
    page("Keys", false, [&] { draw_keys(); });
    ImGui::EndTabBar();
  }
  return command;
}

std::string Menu::draw_play(const Situation& situation) {
  std::string command;
  const ImVec2 size{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3,
                    40 * ui_scale()};
  const auto row = [&](std::initializer_list<std::pair<const char*, const char*>> buttons) {
    for (const auto& [title, line] : buttons) {
      if (ImGui::Button(title, size)) command = line;
      ImGui::SameLine();
    }
    ImGui::NewLine();
  };
  if (situation.in_match) {
    heading("This match");
    row({{"Resume", "resume"}, {"Leave", "disconnect"}});
    if (situation.teams)
      row({{"Join red", "side red"}, {"Join blue", "side blue"}, {"Spectate", "side spectator"}});
    if (situation.is_live && !situation.teams)
      row({{"Join the fight", "side free"}, {"Spectate", "side spectator"}});
  }
  heading("A new match");
  row({{"Play against bots", "local"}});
  ImGui::SetNextItemWidth(2 * size.x + ImGui::GetStyle().ItemSpacing.x);
  const bool entered = ImGui::InputTextWithHint("##address", "A server's HOST:PORT", &address_,
                                                ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::SameLine();
  if (ImGui::Button("Join", {size.x, 0}) || entered)
    command = "connect " + tb::quote(arena::plain_text(address_));
  ImGui::Spacing();
  ImGui::Separator();
  row({{"Quit", "quit"}});
  return command;
}

void Menu::draw_settings() {
  constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;
  Preferences& mine = preferences_;
  if (ImGui::InputText("Name, when you next join", &mine.name)) mine.name = tb::PlayerName(mine.name).view();
  ImGui::SliderFloat("Volume", &mine.volume, 0, 1, "%.2f", clamped);
  heading("Mouse");
  ImGui::SliderFloat("Sensitivity", &mine.sensitivity, 0.05F, 30, "%.2f",
                     clamped | ImGuiSliderFlags_Logarithmic);
  ImGui::Checkbox("Invert", &mine.invert_mouse);
  heading("Picture");
  ImGui::SliderFloat("Field of view", &mine.field_of_view, 60, 130, "%.0f°", clamped);
  ImGui::SliderInt("Frames a second, at most", &mine.max_fps, 0, 1000,
                   mine.max_fps == 0 ? "The display's rate" : "%d", clamped);
  ImGui::Checkbox("Fill the screen", &mine.fullscreen);
  ImGui::Checkbox("Wait for the display (vsync)", &mine.vsync);
  ImGui::Checkbox("Smooth edges, from the next start", &mine.antialias);
  ImGui::Checkbox("Glide up stairs", &mine.smooth_stairs);
  ImGui::Checkbox("Killcam", &mine.killcam);
}

void Menu::draw_keys() {
  if (!ImGui::BeginTable("keys", 4)) return;
  constexpr std::size_t rows = (actions.size() + 1) / 2;
  for (std::size_t cell = 0; cell < actions.size(); ++cell) {
    const std::size_t index = cell / 2 + cell % 2 * rows;
    const auto action = static_cast<Action>(index);
    ImGui::TableNextColumn();
    ImGui::AlignTextToFramePadding();
    plain_line(actions[index].title, faint_ink);
    ImGui::TableNextColumn();
    // The label is SDL's own name for the key, and never the user's text.
    const std::optional<Button> bound = button_named(preferences_.key(action));
    const std::string label = binding_ == action ? "Press a key" : bound ? name_of(*bound) : "None";
    ImGui::PushID(static_cast<int>(index));
    if (ImGui::Button(label.c_str(), {-1, 0})) binding_ = action;
    ImGui::PopID();
  }
  ImGui::TableNextColumn();
  ImGui::TableNextColumn();
  if (ImGui::Button("Reset all", {-1, 0})) preferences_.keys = Preferences::default_keys();
  ImGui::EndTable();
}

}  // namespace window
