#include "frontend/jar/ClassPath.h"

#include <doctest/doctest.h>
#include <filesystem>
#include <fstream>

namespace jaot::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

std::string little(uint64_t value, unsigned width) {
  std::string bytes;
  for (; width > 0; --width, value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

struct Stored {
  std::string name, text, extraFields;
};

/// The bytes of a zip. All its checksums are 0, which Java does not mind.
std::string zipOf(const std::vector<Stored>& entries, const std::string& comment = {}) {
  std::string body, directory;
  for (const auto& [name, text, extraFields] : entries) {
    std::string common =
        concat(std::string(14, 0), little(text.size(), 4), little(text.size(), 4), little(name.size(), 2));
    directory += concat("PK\1\2", little(0, 2), common, little(extraFields.size(), 2), std::string(10, 0),
                        little(body.size(), 4), name, extraFields);
    body += concat("PK\3\4", common, little(0, 2), name, text);
  }
  return concat(body, directory, "PK\5\6", little(0, 4), little(entries.size(), 2), little(entries.size(), 2),
                little(directory.size(), 4), little(body.size(), 4), little(comment.size(), 2), comment);
}

std::string withByte(std::string bytes, std::string_view record, size_t offset, char value) {
  bytes[bytes.rfind(record) + offset] = value;
  return bytes;
}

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
        Manifest::parse(
            replaced("main-CLASS: a.\n B \nAdd-Opens: x/y  z/w\n\nName: n\n /\nMain-Class: C\n", "\n", ending))
            .take();
    CHECK(manifest.mainClass() == "a.B");
    CHECK(manifest.packageValue("n", "Main-Class") == "C");
    CHECK(manifest.packageValue("n", "Add-Opens") == "x/y  z/w");
    CHECK(manifest.words("Add-Opens") == Names{"x/y", "z/w"});
  }
  CHECK(Manifest::parse("Main-Class: A")->mainClass() == "");
  CHECK(Manifest::parse("A: b\nMain-Class:A\n").error().message.starts_with("line 2 "));
  CHECK(Manifest::parse("\xef\xbb\xbfMain-Class: A\n").error().message.find("byte-order mark") != std::string::npos);
  CHECK(Manifest::parse("A: " + std::string(508, 'b') + '\n').ok());
  CHECK(Manifest::parse("A: " + std::string(509, 'b') + '\n').error().message.ends_with("too long"));
  CHECK(Manifest::parse("A: b\n\nC: d\n").error().message.starts_with("line 3 "));
  CHECK_FALSE(Manifest::parse("Main-\n Class: A\n").ok());
  Names paths;
  for (const ClassPathReference& reference :
       Manifest::parse("Class-Path: lib/a%20b.jar ../c/ file:/d.jar http://example.invalid/e.jar . f%21\n")
           ->classPath())
    paths.push_back(reference.resolveFrom("/x/y/app.jar"));
  CHECK(paths == Names{"/x/y/lib/a b.jar", "/x/c/", "/d.jar", "/x/y/", "/x/y/f!"});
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

TEST_CASE_FIXTURE(Scratch, "odd fields count as much as they do for java") {
  std::string jar = zipOf({{"A", "first"}, {"B", "second"}});
  CHECK(readFrom(withByte(jar, "PK\5\6", 4, 1), "B") == "second");  // the disk
  CHECK(readFrom(withByte(jar, "PK\5\6", 10, 1), "B") == "second"); // the count
  CHECK(readFrom(withByte(jar, "PK\1\2", 24, 3), "B") == "sec");    // the size
  CHECK(readFrom(jar + "more", "B") == "second");
  CHECK(readFrom(zipOf({{"A", "first"}}, "PK\5\6" + std::string(30, 0)), "A") == "first");
  CHECK(readFrom(zipOf({{"A", "first", "\1\2"}}), "A") == "first");
  std::string unicodePath = concat("up", little(6, 2), '\1', little(0x4ad0cf31, 4), 'A');
  CHECK(readFrom(zipOf({{"A", "first"}, {"B", "second", unicodePath}}), "A") == "first");

  CHECK(readFrom(withByte(jar, "PK\1\2", 8, 1), "A").ends_with("(an entry is encrypted)"));
  CHECK(readFrom(withByte(jar, "PK\1\2", 10, 12), "A").ends_with("compression method 12)"));
  CHECK(readFrom(withByte(jar, "PK\1\2", 46, '\xe9'), "A").ends_with("not in UTF-8)"));
  CHECK(readFrom(zipOf({{"A", "", "ab" + little(1, 2)}}), "A").ends_with("(an extra field is too long)"));
  std::string needlessZip64 = zipOf({{"A", "first", concat(little(1, 2), little(8, 2), little(5, 8))}});
  CHECK(readFrom(needlessZip64, "A", 21) == "first");
  CHECK(readFrom(needlessZip64, "A", 25).ends_with("(a Zip64 field has the wrong size)"));
}

TEST_CASE_FIXTURE(Scratch, "a malformed manifest matters only where java parses it") {
  auto withManifest = [](const std::string& text) { return zipOf({{"META-INF/MANIFEST.MF", text}, {"A", "found"}}); };
  CHECK(readFrom(withManifest("broken\n"), "A") == "found");
  CHECK(readFrom(withManifest("Multi-Release: true\n\nbroken\n"), "A") == "found");
  CHECK(readFrom(withManifest("Multi-Release: true\nbroken\n"), "A").starts_with("a.jar: line 2 "));
  CHECK(readFrom(withManifest("class-path: b.jar\n\nbroken\n"), "A").starts_with("a.jar: line 3 "));
  CHECK(readFrom(withByte(zipOf({{"META-INF/MANIFEST.MF", ""}}), "PK\1\2", 27, 1), "A").ends_with("16000000 bytes"));

  auto isLaunchable = [&](const std::string& jar) {
    return ClassPathEntry::open(save("b.jar", jar), 17)->checkLaunchable().ok();
  };
  CHECK(isLaunchable(withManifest("A: b\n")));
  CHECK_FALSE(isLaunchable(withManifest("broken\n")));
  CHECK_FALSE(isLaunchable(withManifest("A: b\n") + "more"));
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
  CHECK(readFrom(withByte(jar, "PK\1\2", 24, 9), "A.class").starts_with("a.jar: entry A.class: damaged"));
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
