#include "driver/build/ModuleChoice.h"

#include "driver/common/Messages.h"
#include "driver/common/Spelling.h"
#include "frontend/image/ModuleImage.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/tools/agents/Agents.h"
#include "runtime/tools/commands/ManagementAgent.h"
#include "runtime/tools/recorder/Recorder.h"

#include <algorithm>

namespace jaot {
namespace {

/// The library finds these as services or by name, and would behave differently without them. Each is kept if the
/// program names a class with its prefix.
constexpr std::pair<std::string_view, std::string_view> kProviders[] = {
    {"java/net/", "jdk.net"},
    {"java/nio/channels/", "jdk.net"},
    {"javax/net/", "jdk.net"},
    {"java/net/URL", "jdk.crypto.ec"},
    {"java/net/http/", "jdk.crypto.ec"},
    {"java/security/", "jdk.crypto.ec"},
    {"javax/crypto/", "jdk.crypto.ec"},
    {"javax/net/ssl/", "jdk.crypto.ec"},
    {"java/nio/file/FileSystems", "jdk.zipfs"},
    {"java/nio/file/spi/", "jdk.zipfs"},
    {"java/util/random/", "jdk.random"},
    {"java/lang/System$Logger", "java.logging"},
    {"java/lang/management/", "jdk.management"},
    {"javax/management/", "jdk.management"},
    {"javax/management/remote/", "jdk.naming.rmi"},
    {"javax/management/remote/", "jdk.net"},
    {"javax/naming/", "jdk.naming.dns"},
    {"javax/naming/", "jdk.naming.rmi"},
    {"javax/tools/ToolProvider", "jdk.compiler"},
    {"javax/tools/ToolProvider", "jdk.zipfs"},
    {"com/sun/tools/javac/", "jdk.zipfs"},
    {"java/util/spi/ToolProvider", "jdk.jartool"},
    {"java/util/spi/ToolProvider", "jdk.jdeps"},
};

struct ReachedByName {
  /// Of the classes that lead there.
  std::string_view start, module, what;
};
/// Nearly every program might need these, and they are large. Where they are left out they are still listed, so that
/// the library asks for what it lacks, and the user can be told.
constexpr ReachedByName kReachedByName[] = {{"java/nio/charset/Charset", "jdk.charsets", "rare charsets"},
                                            {"java/util/Locale", "jdk.localedata", "locales other than English"}};

/// The modules that a module-info.class of the JDK requires, apart from those that it needs only to compile.
Words requirementsIn(Bytes descriptor) {
  constexpr size_t kPoolSizeAt = 8, kPoolToAttributes = 12, kRequiresAt = 6, kRequirementSize = 6;
  constexpr uint16_t kStaticPhase = 0x40;
  std::vector<uint32_t> offsets(readBig16(&descriptor[kPoolSizeAt]));
  ConstantPool pool{descriptor.data(), offsets};
  size_t at = kPoolSizeAt + 2;
  for (unsigned index = 1; index < offsets.size(); at += pool.entry(index++).size()) offsets[index] = at;
  Bytes module = Attributes{&descriptor[at + kPoolToAttributes]}.find(pool, "Module").value_or(Bytes());
  Words names;
  for (size_t i = 0; i < readBig16(&module[kRequiresAt]); ++i) {
    const uint8_t* requirement = &module[kRequiresAt + 2 + i * kRequirementSize];
    if (!(readBig16(requirement + 2) & kStaticPhase)) names.emplace_back(pool.text(readBig16(requirement)));
  }
  return names;
}

void addClassesOfDescriptor(std::string_view descriptor, std::set<std::string>& classes) {
  forEachClassIn(descriptor, [&](std::string_view name) { classes.emplace(name); });
}

struct Mentions {
  std::set<std::string> classes;
  /// Strings, and the names of service files. Some name a class.
  std::set<std::string> texts;
  bool loadsByName = false;
};

bool isLoadingByName(const NameAndType& method) {
  return (method.name == "forName" || method.name == "loadClass") && method.descriptor.ends_with(")Ljava/lang/Class;");
}

void addMentionsOf(const ClassFile& file, Mentions& mentions) {
  std::set<std::string>& classes = mentions.classes;
  ConstantPool pool = file.pool();
  for (unsigned index = 1; index < pool.size(); ++index) {
    ConstantTag tag = pool.tag(index);
    mentions.loadsByName |= tag == ConstantTag::NameAndType && isLoadingByName(pool.nameAndType(index));
    if (tag == ConstantTag::String)
      mentions.texts.emplace(pool.text(index));
    else if (tag == ConstantTag::NameAndType)
      addClassesOfDescriptor(pool.nameAndType(index).descriptor, classes);
    else if (tag == ConstantTag::MethodType || (tag == ConstantTag::Class && pool.text(index).starts_with('[')))
      addClassesOfDescriptor(pool.text(index), classes);
    else if (tag == ConstantTag::Class)
      classes.emplace(pool.text(index));
  }
  for (const MemberInfo& field : file.fields) addClassesOfDescriptor(field.descriptor, classes);
  for (const MemberInfo& method : file.methods) addClassesOfDescriptor(method.descriptor, classes);
}

/// A class that cannot be read never runs, and so needs nothing.
Checked<Mentions> mentionsOf(const Program& program, const ModuleImage& image) {
  constexpr std::string_view kServices = "META-INF/services/";
  Mentions mentions;
  for (const ClassPathEntry* entry : program.allEntries()) {
    for (const std::string& file : entry->entryNames())
      if (size_t at = file.find(kServices); at != file.npos) mentions.texts.insert(file.substr(at + kServices.size()));
    for (const std::string& name : TRY(entry->classNames())) {
      Checked<std::vector<uint8_t>> bytes = entry->read(name + ".class");
      if (!bytes.ok()) continue;
      Checked<ClassFile> file =
          parseClassFile(*bytes, {.newestVersion = jdk::newestClassVersion(), .previewEnabled = true});
      if (file.ok()) addMentionsOf(*file, mentions);
    }
  }
  mentions.classes.insert(internalName(program.mainClass));
  for (const std::string& text : mentions.texts) {
    std::string name = internalName(text);
    std::string_view module = image.moduleOfPackage(packageOf(name));
    if (!module.empty() && image.find(module, name + ".class")) mentions.classes.insert(std::move(name));
  }
  return mentions;
}

/// A name that is computed in the run cannot be seen here.
void warnOfComputedNames(const Mentions& mentions, const ModuleChoice& choice, const Words& all) {
  Words risks;
  for (auto [start, module, what] : kReachedByName) {
    auto isUse = [&](const std::string& name) { return name.starts_with(start); };
    if (!choice.keeps(module) && std::ranges::any_of(mentions.classes, isUse))
      risks.push_back(concat(what, " (", module, ')'));
  }
  auto isMissing = [&](const std::string& name) { return !choice.keeps(name) && !name.starts_with("jdk.incubator."); };
  if (mentions.loadsByName && std::ranges::any_of(all, isMissing))
    risks.emplace_back("the JDK's classes whose names it computes");
  if (!risks.empty())
    printNotice(concat("jaot: warning: with --small the program may miss ", joinWith(risks, "; "),
                       ". --add-modules keeps a module"));
}

Words modulesOf(const ModuleImage& image) {
  Words names;
  image.forEachResource([&](const ModuleImage::Resource& resource) {
    if (resource.name == "module-info" && resource.module != "modules") names.emplace_back(resource.module);
  });
  std::ranges::sort(names);
  return names;
}

Checked<Words> takeAddedModules(const Words& all, const Words& ofProgram) {
  Words added;
  for (const auto& [property, value] : vmOptions.properties) {
    if (property == "jdk.module.limitmods") return failure("--small chooses the modules itself; drop --limit-modules");
    if (!property.starts_with("jdk.module.addmods.")) continue;
    for (const std::string& name : splitAt(value, ',')) {
      if (name == "ALL-DEFAULT" || name == "ALL-SYSTEM")
        std::ranges::copy_if(all, std::back_inserter(added),
                             [](auto& each) { return !each.starts_with("jdk.incubator."); });
      else if (std::ranges::count(all, name))
        added.push_back(name);
      else if (!name.empty() && name != "ALL-MODULE-PATH" && !std::ranges::count(ofProgram, name))
        return failure("--add-modules: the JDK has no module ", name, suggestionFor(name, all));
    }
  }
  std::erase_if(vmOptions.properties, [](const auto& each) { return each.first.starts_with("jdk.module.addmods."); });
  std::erase_if(vmOptions.arguments, [](const std::string& word) { return word.starts_with("--add-modules="); });
  return added;
}

} // namespace

std::string ModuleChoice::listed() const {
  if (keepsAll()) return {};
  Words names = ofProgram;
  names.insert(names.end(), kept.begin(), kept.end());
  for (auto [start, name, what] : kReachedByName)
    if (!keeps(name) && ModuleImage::open(host.moduleImage)->find(name, "module-info.class")) names.emplace_back(name);
  return joinWith(names, ",");
}

Checked<ModuleChoice> chooseModules(const Program& program) {
  ModuleImage image = TRY(ModuleImage::open(host.moduleImage));
  ModuleChoice choice;
  Words all = modulesOf(image), wanted{"java.base"};
  for (const jdk::PreparedModule& module : program.modules) {
    choice.ofProgram.push_back(module.name);
    std::ranges::copy(module.requirements, std::back_inserter(wanted));
  }
  std::ranges::copy(TRY(takeAddedModules(all, choice.ofProgram)), std::back_inserter(wanted));
  Mentions mentions = TRY(mentionsOf(program, image));
  if (managementAgent::isAskedFor()) {
    wanted.emplace_back(managementAgent::kModule);
    mentions.classes.insert("javax/management/remote/JMXConnectorServer");
  }
  for (const AgentOption& agent : vmOptions.agents) wanted.emplace_back(agents::moduleOf(agent));
  if (!vmOptions.recordings.empty()) wanted.emplace_back(recorder::kModule);
  for (const std::string& name : mentions.classes) {
    wanted.emplace_back(image.moduleOfPackage(packageOf(name)));
    for (auto [start, module] : kProviders)
      if (name.starts_with(start)) wanted.emplace_back(module);
  }
  while (!wanted.empty()) {
    std::string name = std::move(wanted.back());
    wanted.pop_back();
    if (std::optional<Bytes> descriptor = image.find(name, "module-info.class");
        descriptor && choice.kept.insert(name).second)
      std::ranges::move(requirementsIn(*descriptor), std::back_inserter(wanted));
  }
  warnOfComputedNames(mentions, choice, all);
  return choice;
}

} // namespace jaot
