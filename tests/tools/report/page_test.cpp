// What the page makes of hostile names and of a large run. page_input_test.py uses it by hand.
#include <unistd.h>

#include "tests/tools/report/sample.h"

namespace shmsim::test {
namespace {

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  for (std::size_t at = 0; (at = text.find(old, at)) != text.npos; at += with.size()) {
    text.replace(at, old.size(), with);
  }
  return text;
}

class Page : public Report {
 protected:
  void SetUp() override {
    if (std::string_view(CHROMIUM).empty()) {
      GTEST_SKIP() << "Chromium is not installed";
    }
  }

  // What probe.js sees in a real browser.
  std::string open() const {
    const Result made = report({"--html", "page.html"});
    EXPECT_EQ(made.status, 0) << made;
    const std::string page = folder.write(
        "probed.html", read_file(folder / "page.html") + "<script>" +
                           read_file(source_path("tests/tools/report/probe.js")) + "</script>");
    Words browser = {CHROMIUM,
                     "--headless",
                     "--disable-gpu",
                     "--disable-quic",
                     "--no-first-run",
                     "--disable-background-networking",
                     "--disable-component-update",
                     "--disable-sync",
                     "--user-data-dir=" + folder / "profile",
                     "--window-size=1200,900",
                     "--dump-dom",
                     "file://" + page};
    if (geteuid() == 0) {
      browser.emplace_back("--no-sandbox");  // It does not start as root otherwise.
    }
    const Result shown = run({browser});
    EXPECT_EQ(shown.status, 0) << shown.err;
    return replaced(replaced(replaced(shown.out.substr(0, 8192), "&lt;", "<"), "&gt;", ">"),
                    "&amp;", "&");
  }
};

TEST_F(Page, ShowsTheRunAndKeepsNamesAsText) {
  const std::string seen = open();
  const Words lines = {"headline: " + kHostileName + " on 2 PEs",
                       "notices: \n",
                       "findings: Findings error: " + kHostileName + " [race]\n",
                       "to 0 to 1 from 0 4.00 KiB from 1\n",
                       " 0 ps 900 ns PE 0 core 5 S 900 ns 1.10 us PE 1 core 5 S\n",
                       " my kernel.cpp:2 400 500 1 put(a < b); ",
                       "images: 0\nrequests: 0\n",
                       "color: 242,167,59,255\n",
                       "put: put my kernel.cpp:2 PE 0 core 5 MTE3 400 ns from 300 ns 4,096 bytes\n",
                       "kernel: " + kHostileName + " my kernel.cpp:1 PE 1 stream 0 1.90 us",
                       "selected: " + kHostileName + " PE 1 stream 0",
                       " waited for signal on PE 0 core 5 S\n"};
  for (const std::string& line : lines) {
    EXPECT_TRUE(contains(seen, line)) << line << " is not in " << seen;
  }
}

TEST_F(Page, HoldsEveryOneOfAMillionEvents) {
  add_busy_pe(1'000'000);
  folder.write("run.trace", read_file(path).substr(0, read_file(path).size() - 1));
  const std::string seen = open();
  EXPECT_TRUE(contains(seen, "notices: The trace is cut short")) << seen;
  EXPECT_TRUE(contains(seen, "core 5 V 1.00 ns from 765.43200 us 763,432 bytes\n")) << seen;
  RecordProperty("opened", seen.substr(seen.find("opened in ms"), 20));
}

}  // namespace
}  // namespace shmsim::test
