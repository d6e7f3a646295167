#include "net/webrtc/dtls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "net/webrtc/big_endian.hpp"

namespace tb::webrtc {
namespace {

constexpr std::size_t record_header_size = 13;
/// OpenSSL keeps 16 kB for each encrypted record that comes before the handshake's end, and would keep 100. A
/// browser sends one with each copy of its last messages.
constexpr int most_early_records = 16;
/// In microseconds. OpenSSL's own first wait is a second.
constexpr unsigned first_repeat_after = 250'000, longest_repeat_after = 2'000'000;

/// AES-GCM's nonce and tag. OpenSSL ends a session over a shorter record, which anyone could forge.
constexpr std::size_t shortest_encrypted_record = 8 + 16;

/// Returns nothing if one of them is too short.
std::optional<int> count_encrypted_records(Bytes datagram) {
  int count = 0;
  for (std::size_t at = 0; at + record_header_size <= datagram.size();) {
    const bool is_encrypted = read_u16(datagram, at + 3) != 0;  // Its epoch says so.
    const std::size_t size = read_u16(datagram, at + 11);
    if (is_encrypted && size < shortest_encrypted_record) return std::nullopt;
    count += is_encrypted ? 1 : 0;
    at += record_header_size + size;
  }
  return count;
}

}  // namespace

DtlsSession::DtlsSession(SSL_CTX& context, const BIO_METHOD& datagrams, const Cookies& cookies,
                         SendQueue& send_queue)
    : ssl_(SSL_new(&context), SSL_free), cookies_(cookies), send_queue_(send_queue) {
  BIO* bio = BIO_new(&datagrams);
  assert(ssl_ && bio != nullptr && "out of memory");
  BIO_set_data(bio, this);
  BIO_set_init(bio, 1);
  SSL_set_bio(ssl_.get(), bio, bio);
  SSL_set_accept_state(ssl_.get());
  SSL_set_mtu(ssl_.get(), max_datagram_size);
  DTLS_set_timer_cb(ssl_.get(), [](SSL* /*ssl*/, unsigned last_wait) {
    return std::clamp(2 * last_wait, first_repeat_after, longest_repeat_after);
  });
}

DtlsSession::~DtlsSession() = default;

DtlsSession& DtlsSession::of(const SSL* ssl) { return of(SSL_get_rbio(ssl)); }
DtlsSession& DtlsSession::of(BIO* bio) { return *static_cast<DtlsSession*>(BIO_get_data(bio)); }

bool DtlsSession::listen(Time now, const Address& from, Bytes datagram) {
  now_ = now;
  peer_ = from;
  unread_ = datagram;
  const OpenSslOwned<BIO_ADDR> unused(BIO_ADDR_new(), BIO_ADDR_free);
  const bool has_cookie = DTLSv1_listen(ssl_.get(), unused.get()) == 1;
  unread_ = {};
  ERR_clear_error();
  return has_cookie;
}

void DtlsSession::feed(Time now, Bytes datagram) {
  now_ = now;
  const std::optional<int> encrypted = count_encrypted_records(datagram);
  if (!encrypted) return;
  if (!is_established()) early_records_ += *encrypted;
  if (early_records_ > most_early_records) has_ended_ = true;
  unread_ = datagram;
}

std::optional<Bytes> DtlsSession::read(std::span<std::uint8_t> buffer) {
  if (has_ended_) return std::nullopt;
  const int size = SSL_read(ssl_.get(), buffer.data(), static_cast<int>(buffer.size()));
  if (size > 0) return buffer.first(static_cast<std::size_t>(size));
  // SSL_get_error would also heed errors that the game has left in this thread's queue.
  has_ended_ = !SSL_want_read(ssl_.get()) || SSL_get_shutdown(ssl_.get()) != 0;
  unread_ = {};
  if (has_ended_) ERR_clear_error();
  return std::nullopt;
}

void DtlsSession::write(Bytes record) {
  assert(record.size() <= max_record_size);
  if (!has_ended_) SSL_write(ssl_.get(), record.data(), static_cast<int>(record.size()));
}

void DtlsSession::repeat_handshake() {
  if (has_ended_ || is_established() || DTLSv1_handle_timeout(ssl_.get()) >= 0) return;
  has_ended_ = true;
  ERR_clear_error();
}

void DtlsSession::close() {
  if (!std::exchange(has_ended_, true) && is_established()) SSL_shutdown(ssl_.get());
}

bool DtlsSession::is_established() const { return SSL_is_init_finished(ssl_.get()) == 1; }

DtlsServer::DtlsServer()
    : context_(SSL_CTX_new(DTLS_server_method()), SSL_CTX_free),
      datagrams_(BIO_meth_new(BIO_TYPE_SOURCE_SINK, "tickback datagrams"), BIO_meth_free) {}

Result<std::unique_ptr<DtlsServer>> DtlsServer::create() {
  std::unique_ptr<DtlsServer> server(new DtlsServer);
  SSL_CTX* context = server->context_.get();
  if (context == nullptr || !server->datagrams_ || !server->make_certificate() ||
      SSL_CTX_set_min_proto_version(context, DTLS1_2_VERSION) != 1 ||
      SSL_CTX_set_cipher_list(context, "ECDHE-ECDSA-AES128-GCM-SHA256") != 1) {
    std::array<char, 256> cause{};
    ERR_error_string_n(ERR_get_error(), cause.data(), cause.size());
    ERR_clear_error();
    return fail(std::string("OpenSSL cannot set up DTLS: ") + cause.data(), Error::Kind::system);
  }
  SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_RENEGOTIATION | SSL_OP_NO_TICKET);
  SSL_CTX_set_session_cache_mode(context, SSL_SESS_CACHE_OFF);
  // This also bounds the handshake messages that are put together from fragments.
  SSL_CTX_set_max_cert_list(context, 0);
  server->set_callbacks();
  return server;
}

bool DtlsServer::make_certificate() {
  constexpr long day = 24L * 60 * 60;
  const OpenSslOwned<EVP_PKEY> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  const OpenSslOwned<X509> owned(X509_new(), X509_free);
  X509* certificate = owned.get();
  if (!key || certificate == nullptr) return false;
  X509_NAME* name = X509_get_subject_name(certificate);
  X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, reinterpret_cast<const unsigned char*>("tickback"), -1,
                             -1, 0);
  X509_set_issuer_name(certificate, name);
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -day);
  X509_gmtime_adj(X509_getm_notAfter(certificate), 3650 * day);
  X509_set_pubkey(certificate, key.get());

  std::array<std::uint8_t, 32> digest{};
  std::array<char, 3 * digest.size()> text{};
  const bool is_made =
      X509_sign(certificate, key.get(), EVP_sha256()) > 0 &&
      X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) == 1 &&
      OPENSSL_buf2hexstr_ex(text.data(), text.size(), nullptr, digest.data(), digest.size(), ':') == 1 &&
      SSL_CTX_use_certificate(context_.get(), certificate) == 1 &&
      SSL_CTX_use_PrivateKey(context_.get(), key.get()) == 1;
  fingerprint_ = text.data();
  return is_made;
}

void DtlsServer::set_callbacks() {
  SSL_CTX_set_cookie_generate_cb(context_.get(), [](SSL* ssl, unsigned char* cookie, unsigned* size) {
    const DtlsSession& session = DtlsSession::of(ssl);
    std::ranges::copy(session.cookies_.make(session.now_, session.peer_), cookie);
    *size = cookie_size;
    return 1;
  });
  SSL_CTX_set_cookie_verify_cb(context_.get(), [](SSL* ssl, const unsigned char* cookie, unsigned size) {
    const DtlsSession& session = DtlsSession::of(ssl);
    return session.cookies_.is_good(session.now_, session.peer_, 0, {cookie, size}) ? 1 : 0;
  });

  BIO_meth_set_write(datagrams_.get(), [](BIO* bio, const char* bytes, int size) {
    DtlsSession& session = DtlsSession::of(bio);
    const Bytes datagram(reinterpret_cast<const std::uint8_t*>(bytes), static_cast<std::size_t>(size));
    if (datagram.size() <= max_datagram_size) session.send_queue_.send(session.peer_, datagram);
    return size;
  });
  BIO_meth_set_read(datagrams_.get(), [](BIO* bio, char* buffer, int room) {
    const Bytes datagram = std::exchange(DtlsSession::of(bio).unread_, {});
    BIO_clear_retry_flags(bio);
    if (datagram.empty() || std::ssize(datagram) > room) {
      BIO_set_retry_read(bio);
      return -1;
    }
    std::ranges::copy(datagram, buffer);
    return static_cast<int>(datagram.size());
  });
  BIO_meth_set_ctrl(datagrams_.get(), [](BIO* /*bio*/, int request, long /*number*/, void* /*pointer*/) {
    return request == BIO_CTRL_FLUSH ? 1L : 0L;
  });
}

std::unique_ptr<DtlsSession> DtlsServer::make_session(SendQueue& send_queue) const {
  return std::make_unique<DtlsSession>(*context_, *datagrams_, cookies_, send_queue);
}

}  // namespace tb::webrtc
