#pragma once

#include <openssl/bio.h>

#include <memory>
#include <optional>
#include <string>

#include "net/channel/flood_guards.hpp"
#include "net/channel/send_queue.hpp"

namespace tb::webrtc {

/// The most that one record can carry in a datagram, after its header, nonce and tag.
inline constexpr std::size_t max_record_size = max_datagram_size - (13 + 8 + 16);

template <class T>
using OpenSslOwned = std::unique_ptr<T, void (*)(T*)>;

/// The server's end of DTLS 1.2 with one browser.
class DtlsSession {
 public:
  /// What it sends goes to `send_queue`, which must outlive it.
  DtlsSession(SSL_CTX& context, const BIO_METHOD& datagrams, const Cookies& cookies, SendQueue& send_queue);
  DtlsSession(const DtlsSession&) = delete;
  DtlsSession& operator=(const DtlsSession&) = delete;
  ~DtlsSession();

  /// Answers a ClientHello that has no cookie, and keeps nothing of it. After one with a good cookie it
  /// returns true, and this is that peer's session. The next `read` then begins the key exchange.
  [[nodiscard]] bool listen(Time now, const Address& from, Bytes datagram);

  /// Takes a datagram, which must last until `read` returns nothing.
  void feed(Time now, Bytes datagram);
  /// Advances the handshake, and then returns the next record. It points into `buffer`.
  [[nodiscard]] std::optional<Bytes> read(std::span<std::uint8_t> buffer);
  void write(Bytes record);
  /// Sends the handshake's last messages again, if their answer is overdue.
  void repeat_handshake();
  /// Tells the browser, which then need not wait for a timeout.
  void close();

  [[nodiscard]] bool is_established() const;
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  friend class DtlsServer;

  [[nodiscard]] static DtlsSession& of(const SSL* ssl);
  [[nodiscard]] static DtlsSession& of(BIO* bio);

  OpenSslOwned<SSL> ssl_;
  const Cookies& cookies_;
  SendQueue& send_queue_;
  Time now_;
  Address peer_;
  Bytes unread_;
  int early_records_ = 0;  ///< Encrypted ones that came before the handshake had ended.
  bool has_ended_ = false;
};

/// A self-signed certificate, and what all sessions share. A page checks the certificate by its fingerprint.
/// Browsers are not asked for theirs, since Tickback's own handshake says who a player is.
class DtlsServer {
 public:
  [[nodiscard]] static Result<std::unique_ptr<DtlsServer>> create();

  /// The session must not outlive this.
  [[nodiscard]] std::unique_ptr<DtlsSession> make_session(SendQueue& send_queue) const;
  /// The certificate's SHA-256, as SDP writes it.
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }

 private:
  DtlsServer();

  [[nodiscard]] bool make_certificate();
  void set_callbacks();

  OpenSslOwned<SSL_CTX> context_;
  OpenSslOwned<BIO_METHOD> datagrams_;
  Cookies cookies_{system_entropy};
  std::string fingerprint_;
};

}  // namespace tb::webrtc
