#include "frontend/jar/ClassPath.h"

#include <doctest/doctest.h>
#include <filesystem>
#include <fstream>
#include <zip.h>

namespace jaot::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

struct Scratch {
  Scratch() { REQUIRE(mkdtemp(folder.data())); }
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  std::string save(const std::string& name, const std::string& contents) const {
    fs::path path = fs::path(folder) / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << contents;
    return path;
  }

  /// The bytes of a zip whose entries are stored.
  std::string zipOf(const std::vector<std::pair<std::string, std::string>>& entries) const {
    std::string path = folder + "/made.zip";
    zip_t* archive = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, text] : entries) {
      zip_int64_t index =
          zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0);
      zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    REQUIRE(zip_close(archive) == 0);
    std::ifstream in(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
  }

  /// An entry's text, or the error with the scratch folder left out.
  std::string readFrom(const std::string& jar, std::string_view name, unsigned release = 17) const {
    Checked<ClassPathEntry> entry = ClassPathEntry::open(save("a.jar", jar), release);
    Checked<std::vector<uint8_t>> bytes = entry.ok() ? entry->read(name) : entry.error();
    return bytes.ok() ? std::string(bytes->begin(), bytes->end()) : bytes.error().message.substr(folder.size() + 1);
  }

  std::string folder = fs::temp_directory_path() / "jaot-XXXXXX";
};

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

TEST_CASE("manifests") {
  for (const char* ending : {"\n", "\r\n", "\r"}) {
    Manifest manifest =
        Manifest::parse(replaced("main-CLASS: a.\n B \nAdd-Opens: x/y  z/w\n\nName: n\nMain-Class: C\n", "\n", ending))
            .take();
    CHECK(manifest.mainClass() == "a.B");
    CHECK(manifest.sectionValue("n", "Main-Class") == "C");
    CHECK_FALSE(manifest.sectionValue("n", "Add-Opens"));
    CHECK(manifest.words("Add-Opens") == Names{"x/y", "z/w"});
  }
  CHECK(Manifest::parse("Main-Class: A")->mainClass() == "");
  CHECK(Manifest::parse("A: b\nMain-Class:A\n").error().message.starts_with("line 2 "));
  CHECK(Manifest::parse("\xef\xbb\xbfMain-Class: A\n").error().message.find("byte-order mark") != std::string::npos);
  CHECK(Manifest::parse("Class-Path: lib/a%20b.jar ../c/ file:/d.jar http://example.invalid/e.jar . f%21\n")
            ->classPath("/x/y/app.jar") == Names{"/x/y/lib/a b.jar", "/x/c/", "/d.jar", "/x/y/", "/x/y/f!"});
}

TEST_CASE_FIXTURE(Scratch, "jars as java reads them") {
  std::string jar =
      zipOf({{"a/B.class", "first"}, {"a/C.class", "second"}, {"module-info.class", ""}, {"META-INF/K.SF", ""}});
  Checked<ClassPathEntry> entry = ClassPathEntry::open(save("b.jar", jar), 17);
  CHECK(entry->classNames().take() == Names{"a/B", "a/C"});
  CHECK(entry->isSigned());
  CHECK(readFrom(jar, "a/B.class") == "first");
  CHECK(readFrom("#!/bin/sh\nexec java -jar \"$0\"\n" + jar, "a/B.class") == "first");
  CHECK(readFrom(replaced(jar, "a/C.class", "a/B.class"), "a/B.class") == "second");
}

TEST_CASE_FIXTURE(Scratch, "multi-release jars") {
  std::string jar = zipOf({{"META-INF/MANIFEST.MF", "Multi-Release: true\n"},
                           {"A.class", "base"},
                           {"META-INF/versions/9/A.class", "nine"},
                           {"META-INF/versions/11/A.class", "eleven"},
                           {"META-INF/versions/21/A.class", "future"}});
  CHECK(readFrom(jar, "A.class") == "eleven");
  CHECK(readFrom(jar, "A.class", 10) == "nine");
  CHECK(readFrom(zipOf({{"A.class", "base"}, {"META-INF/versions/9/A.class", "nine"}}), "A.class") == "base");
}

TEST_CASE_FIXTURE(Scratch, "a bad jar is named in its error") {
  std::string jar = zipOf({{"A.class", "contents"}});
  CHECK(ClassPathEntry::open(folder + "/none.jar", 17).error().message ==
        folder + "/none.jar: No such file or directory");
  CHECK(readFrom("", "A.class") == "a.jar: not a jar (the file is empty)");
  CHECK(readFrom(jar.substr(0, jar.size() - 30), "A.class").starts_with("a.jar: not a jar, or a truncated"));
  CHECK(readFrom(replaced(jar, "contents", "CONTENTS"), "A.class").starts_with("a.jar: entry A.class: damaged"));
  jar[jar.find("PK\1\2") + 27] = 0x7f;
  CHECK(readFrom(jar, "A.class") == "a.jar: entry A.class: larger than the limit of 256 MB");
}

TEST_CASE_FIXTURE(Scratch, "class folders, even with a cycle of links") {
  save("a/B.class", "b");
  save("a/notes.txt", "");
  fs::create_directory_symlink(folder, folder + "/a/up");
  for (const std::string& path : {folder, folder + '/'}) {
    Checked<ClassPathEntry> entry = ClassPathEntry::open(path, 17);
    CHECK(entry->classNames().take() == Names{"a/B"});
    CHECK(entry->contains("a/notes.txt"));
    CHECK(entry->read("a/B.class").take() == std::vector<uint8_t>{'b'});
  }
}

} // namespace
} // namespace jaot::test
