// The rendezvous over TLS, with certificates that OpenSSL's own command makes.
#include "tests/hosts/two_hosts.h"

namespace shmsim::test {
namespace {

// The authority `ca` has signed `pe` and `revoked`; `stranger` has signed itself.
constexpr const char* kMakeCertificates = R"(
new() { name=$1; shift; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc \
  -subj /CN=$name -keyout $name.key -out $name.crt "$@"; }
new ca; new stranger; new pe -CA ca.crt -CAkey ca.key; new revoked -CA ca.crt -CAkey ca.key
openssl pkey -in pe.key -aes256 -passout pass:sesame -out locked.key
echo sesame >password
printf '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n' >config; : >index
as_ca() { openssl ca -config config -cert ca.crt -keyfile ca.key "$@"; }
as_ca -revoke revoked.crt; as_ca -gencrl -crldays 1 -out ca.crl)";

class Tls : public TwoHosts {
 protected:
  void SetUp() override {
    TwoHosts::SetUp();
    const Result made = run({{"sh", "-ec", kMakeCertificates}, {}, folder_.path()});
    ASSERT_EQ(made.status, 0) << made;
  }

  // In the vendor's form. '@' in `more` is the folder.
  Words with(const std::string& certificate, std::string more = "") const {
    more = more.empty() ? fmt::format("tlsPk: @/{}.key", certificate) : more;
    for (auto at = more.find('@'); at != more.npos; at = more.find('@')) {
      more.replace(at, 1, folder_.path());
    }
    return {Hosts::kSecret,
            fmt::format("TLS_INFO=  tlsCaPath: {0}/;\n tlsCert: {0}/{1}.crt;  tlsCrlPath: {0};"
                        "tlsCrlFile: ca.crl; tlsCaFile: ca.crt; packagePath: /etc/lib; {2}",
                        folder_.path(), certificate, more)};
  }
};

TEST_F(Tls, ProtectsTheRendezvousWithAKeyFromAFileOrTheSetter) {
  Words from_setter = with("pe", ";");
  from_setter.push_back("TLS_KEY=" + read_file(folder_ / "locked.key"));
  from_setter.push_back("TLS_PASSWORD=emases");
  expect_greetings(
      run_members(with("pe", "tlsPk: @/locked.key; tlsPkPwd: @/password"), from_setter), 2);
}

TEST_F(Tls, Pe0SpeaksTls13AndCallersThatItRefusesChangeNothing) {
  std::vector<Process> members;
  members.push_back(start_member(0, with("pe")));
  const std::pair<Words, const char*> cases[] = {
      {{Hosts::kSecret}, "PE 0 uses TLS"},
      {with("stranger"), "unknown ca"},
      {with("revoked"), "certificate revoked"},
  };
  for (const auto& [variables, text] : cases) {
    expect_end(start_member(1, variables).finish(), 1, text);
  }
  const Result client = run(
      hosts_->on(1, {{"openssl", "s_client", "-brief", "-verify_return_error", "-connect",
                      where_.substr(6), "-CAfile", "ca.crt", "-cert", "pe.crt", "-key", "pe.key"},
                     {},
                     folder_.path()}));
  EXPECT_TRUE(says(client, {"Protocol version: TLSv1.3"}));
  members.push_back(start_member(1, with("pe")));
  expect_greetings(finish_job(members), 2);
}

TEST_F(Tls, APeThatAsksForItNeverMeetsWithout) {
  const Process first = start_member(0, {Hosts::kSecret});
  expect_end(start_member(1, with("pe")).finish(), 1, "PE 0 does not use TLS");
}

TEST_F(Tls, APeRefusesAPe0OfAnotherAuthority) {
  Words stranger = with("stranger", "tlsPk: @/stranger.key; tlsCaFile: stranger.crt; tlsCrlFile:");
  const Process first = start_member(0, stranger);
  expect_end(start_member(1, with("pe")).finish(), 1, "its certificate is refused");
}

TEST_F(Tls, InitSaysWhatIsWrongWithTheSettings) {
  const std::pair<Words, const char*> cases[] = {
      {{Hosts::kSecret, "TLS_INFO="}, "has no tlsCert"},
      {{Hosts::kSecret, "TLS_INFO=xxx"}, "'xxx' in tls_info is no setting"},
      {{Hosts::kSecret, "TLS_KEY=k", "TLS_PASSWORD=p"}, "has no tlsCert"},
      {with("pe", ";"), "gives a private key"},
      {with("pe", "tlsPk: @/absent"), "absent' cannot be read"},
      {with("pe", "tlsPk: @/locked.key"), "with its password, cannot be used"},
      {with("pe", "tlsPk: @/stranger.key"), "private key"},
      {with("absent", "tlsPk: @/pe.key"), "absent.crt' cannot be used"},
  };
  for (const auto& [variables, text] : cases) {
    EXPECT_TRUE(says(start_member(0, variables).finish(), {"TLS is asked for, but", text}));
  }
}

TEST_F(Tls, AJobOnOneHostLoadsNoOpenSsl) {
  Command command = job(2, pe_program(member_));
  command.environment = {"TLS_INFO=xxx", "SHMSIM_SECRET", "LD_DEBUG=files"};
  const Result result = run(command);
  expect_greetings(result, 2);
  EXPECT_TRUE(contains(result.err, "libshmsim.so"));
  EXPECT_FALSE(contains(result.err, "libcrypto"));
}

}  // namespace
}  // namespace shmsim::test
