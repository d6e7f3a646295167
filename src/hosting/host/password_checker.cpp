#include "hosting/host/password_checker.hpp"

#include <sodium.h>

#include "hosting/access/subject.hpp"

namespace tb::host {
namespace {

constexpr Duration failure_cost = 5s;
constexpr int failures_at_once = 5;
constexpr std::size_t max_prefixes = 4096;

/// Digests are compared, so that the time taken tells nothing of the password's length either.
std::array<std::uint8_t, 32> digest_of(std::string_view password) {
  std::array<std::uint8_t, 32> digest{};
  crypto_hash_sha256(digest.data(), reinterpret_cast<const unsigned char*>(password.data()), password.size());
  return digest;
}

}  // namespace

void PasswordChecker::set_password(std::string_view password) {
  digest_.reset();
  if (!password.empty()) digest_ = digest_of(password);
}

PasswordChecker::Verdict PasswordChecker::check(Time now, const Address& from, std::string_view password) {
  std::erase_if(forgiven_at_, [now](const auto& entry) { return entry.second <= now; });
  const AddressRange prefix = access::source_prefix_of(from);
  const auto known = forgiven_at_.find(prefix);
  const Time forgiven_at = known != forgiven_at_.end() ? known->second : now;
  if (forgiven_at - now > failure_cost * (failures_at_once - 1) || forgiven_at_.size() == max_prefixes)
    return Verdict::throttled;

  if (digest_ && sodium_memcmp(digest_of(password).data(), digest_->data(), digest_->size()) == 0)
    return Verdict::right;
  forgiven_at_[prefix] = forgiven_at + failure_cost;
  return Verdict::wrong;
}

}  // namespace tb::host
