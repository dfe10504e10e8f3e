#include "driver/inspect/Input.h"

#include "driver/common/Files.h"
#include "driver/common/Messages.h"
#include "driver/common/Output.h"
#include "driver/inspect/Disassembly.h"
#include "driver/inspect/Selection.h"
#include "driver/inspect/SourceCompiler.h"
#include "driver/setup/ChildProcess.h"
#include "driver/setup/Display.h"
#include "driver/setup/Images.h"
#include "driver/setup/Preparation.h"
#include "driver/setup/ScratchFolder.h"
#include "frontend/image/ModuleImage.h"
#include "runtime/base/ReleaseTraits.h"
#include "runtime/java/Exceptions.h"
#include "runtime/java/Strings.h"
#include "runtime/linking/Creation.h"
#include "runtime/linking/Initialization.h"
#include "runtime/linking/Verification.h"

#include <algorithm>
#include <filesystem>

namespace jaot {
namespace {

namespace fs = std::filesystem;

class InputOpener {
public:
  explicit InputOpener(const CommandLine& line) : line_(line), what_(line.launch.what) {}

  Checked<Input> open() {
    input_.jdk = TRY(selectJdk(line_.jdkHome));
    input_.launch = {.arguments = line_.launch.arguments};
    input_.useSnapshot = line_.useSnapshot;
    TRY(openByKind());
    std::ranges::sort(input_.classes);
    input_.classes.erase(std::ranges::unique(input_.classes).begin(), input_.classes.end());
    if (input_.launch.what.empty()) input_.launch.what = findMainClass();
    return std::move(input_);
  }

private:
  Checked<> openByKind() {
    std::error_code error;
    if (line_.launch.mode == Launch::Mode::Module) return openModule();
    if (what_.empty()) return line_.classPath ? openPath(*line_.classPath, std::nullopt) : Checked<>();
    if (line_.launch.mode == Launch::Mode::Jar) return openJar(std::nullopt);
    bool namesFile = what_.ends_with(".java") || what_.ends_with(".class") || what_.ends_with(".jar");
    if (namesFile && !fs::exists(what_, error)) return systemFailure("cannot read", what_);
    if (what_.ends_with(".java")) return openSource();
    if (what_.ends_with(".class")) return openClassFile();
    if (what_.ends_with(".jar") && fs::is_regular_file(what_, error)) return openJar(line_.classPath);
    bool isClass = fs::exists(internalName(what_) + ".class", error);
    if (!line_.classPath && !isClass && fs::is_regular_file(what_, error)) {
      Checked<> opened = openJar(std::nullopt);
      return opened.ok()
                 ? opened
                 : failure(opened.error().message, "; a source's name must end in .java, and a class file's in .class");
    }
    if (what_.find(':') != what_.npos || (!isClass && fs::is_directory(what_, error)))
      return openPath(what_, line_.classPath);
    return openClassName();
  }

  Checked<> useClassPath(const std::string& path, const std::optional<std::string>& rest) {
    input_.classPath = rest ? concat(path, ':', *rest) : path;
    input_.program = TRY(openProgram({.classPath = input_.classPath}, ProgramUse::Inspection));
    TRY(checkSizeOfClasses(input_.program));
    for (const ProgramPart& part : input_.program.parts)
      if (!part.entry.isJar()) input_.sourceFolders.push_back(part.entry.path());
    return {};
  }

  /// The input stands for every class of `path`, and for none of `rest`.
  Checked<> openPath(const std::string& path, const std::optional<std::string>& rest) {
    TRY(useClassPath(path, rest));
    for (const std::string& root : splitAt(path, ':'))
      for (const ProgramPart& part : input_.program.parts) {
        std::error_code error;
        if (!fs::equivalent(root.empty() ? "." : root, part.entry.path(), error)) continue;
        std::ranges::move(TRY(part.entry.classNames()), std::back_inserter(input_.classes));
      }
    return {};
  }

  Checked<> openJar(const std::optional<std::string>& rest) {
    ClassPathEntry jar = TRY(ClassPathEntry::open(what_, host.release));
    if (const std::optional<Manifest>& manifest = jar.manifest()) input_.launch.what = manifest->mainClass();
    return openPath(what_, rest);
  }

  Checked<> openSource() {
    input_.sourceFile = what_;
    TRY(openPath(TRY(compileSource(input_.jdk, what_, line_.classPath)), line_.classPath));
    input_.sourceFolders.insert(input_.sourceFolders.begin(), fs::path(what_).parent_path());
    std::erase_if(input_.classes, [&](const std::string& name) {
      bool isOwn = false;
      withClassFile(name, [&](const ClassFile& file) {
        std::optional<Bytes> source = file.attributes.find(file.pool(), "SourceFile");
        isOwn = source && displayText(file.pool().utf8(readBig16(source->data()))) ==
                              displayText(fs::path(what_).filename().native());
      });
      return !isOwn;
    });
    if (input_.classes.empty()) return failure(what_, " declares no class");
    return {};
  }

  /// Its neighbours are found from the root of its package. A file that is not where its name says is copied there.
  Checked<> openClassFile() {
    std::string bytes = TRY(readFile(what_));
    Checked<ClassFile> file = parseClassFile(bytesOf(bytes), {.expectedName = what_,
                                                              .newestVersion = jdk::newestClassVersion(),
                                                              .previewEnabled = vmOptions.previewEnabled});
    if (!file.ok()) return failure("cannot read ", what_, ": ", displayText(file.error().message));
    std::string name(file->name()), place = concat('/', name, ".class");
    if (name.find('.') != name.npos || name.starts_with('/') || file->access & kAccModule)
      return failure(what_, " does not hold a class");
    input_.classes = {name};
    std::error_code error;
    fs::path path = fs::absolute(what_, error).lexically_normal();
    if (path.native().ends_with(place))
      return useClassPath(path.native().substr(0, path.native().size() - place.size() + 1), line_.classPath);
    std::string folder = TRY(makeScratchFolder());
    fs::create_directories(fs::path(folder + place).parent_path(), error);
    TRY(writeAtomically(folder + place, 0600, [&](int descriptor) { return writeAll(descriptor, bytesOf(bytes)); }));
    TRY(useClassPath(folder, line_.classPath));
    input_.sourceFolders.push_back(path.parent_path());
    return {};
  }

  Checked<> openClassName() {
    std::string name = internalName(what_);
    ModuleImage image = TRY(ModuleImage::open(host.moduleImage));
    bool isInJdk = !image.moduleOfPackage(packageOf(name)).empty();
    if (line_.classPath || !isInJdk) TRY(useClassPath(line_.classPath.value_or("."), std::nullopt));
    input_.classes = TRY(findClassNames(input_, what_));
    if (input_.classes.size() == 1 && isInJdk) input_.launch.what = dottedName(input_.classes[0]);
    return {};
  }

  Checked<> openModule() {
    TRY(ModuleImage::open(host.moduleImage)).forEachClass([&](std::string_view module, const std::string& name) {
      if (module == what_) input_.classes.push_back(name);
    });
    if (input_.classes.empty()) return failure("the JDK has no module ", what_, "; name another module's jar instead");
    return {};
  }

  void withClassFile(const std::string& name, FunctionRef<void(const ClassFile&)> visit) {
    const ProgramPart* part = partWith(input_.program, name);
    if (!part) return;
    Checked<std::vector<uint8_t>> bytes = part->entry.read(name + ".class");
    if (!bytes.ok()) return;
    if (Checked<ClassFile> file =
            parseClassFile(*bytes, {.newestVersion = jdk::newestClassVersion(), .previewEnabled = true});
        file.ok())
      visit(*file);
  }

  /// The class that is named after the source file, else the first that has a main method.
  std::string findMainClass() {
    std::string found, preferred = concat('/', fs::path(input_.sourceFile).stem().native());
    for (const std::string& name : input_.classes)
      if (found.empty() || concat('/', name).ends_with(preferred))
        withClassFile(name, [&](const ClassFile& file) {
          if (declaresMain(file)) found = name;
        });
    return dottedName(found);
  }

  const CommandLine& line_;
  const std::string& what_;
  Input input_;
};

Error takeExceptionAsError(std::string_view action) {
  Object* exception = takePendingException();
  Object* message = detailMessage(exception);
  return failure("cannot ", displayText(action), ": ", exception->klass->externalName(),
                 message ? ": " + displayText(toModifiedUtf8(message)) : "");
}

Error takeVerifyError(const Method& method, const VerifyFailure& details) {
  takePendingException();
  Instruction instruction = decode(method.code(), details.bci);
  int line = method.code().lineAt(method.pool(), details.bci);
  return failure(displayText(method.qualifiedName()), " does not verify: ", displayText(details.message),
                 "\n  at offset ", details.bci, line < 0 ? "" : concat(", line ", line), ": ",
                 instruction.length ? instructionText(method, instruction) : "not an instruction",
                 details.reason.empty() ? "" : "\n  " + displayText(details.reason));
}

} // namespace

const ProgramPart* partWith(const Program& program, const std::string& name) {
  auto found = std::ranges::find_if(program.parts, [&](auto& part) { return part.entry.contains(name + ".class"); });
  return found == program.parts.end() ? nullptr : &*found;
}

Checked<Input> openInput(const CommandLine& line) { return InputOpener(line).open(); }

int withInspectionVm(const Input& input, FunctionRef<Checked<>()> work) {
  std::optional<SnapshotFile> base = input.useSnapshot ? obtainImageToRun(input.jdk, ImageLayer::Boot) : std::nullopt;
  bool previewEnabled = vmOptions.previewEnabled;
  vmOptions = {};
  vmOptions.previewEnabled = previewEnabled;
  auto prepareAndWork = [&]() -> Checked<> {
    TRY(prepareProgram(input.program, ProgramUse::Inspection));
    return work();
  };
  return withBuildVm(base, [&] {
    Checked<> result = prepareAndWork();
    return result.ok() ? 0 : reportError(result.error());
  });
}

Checked<std::string> askInspectionVm(const Input& input, FunctionRef<Checked<std::string>()> work) {
  return askChild([&](Answer answer) { return withInspectionVm(input, [&] { return answer(work()), Checked<>(); }); });
}

Checked<Class*> loadInspectedClass(const Input& input, const std::string& name) {
  Result<Class*> klass = loadClassOrNull(applicationLoader(), name);
  if (klass.ok() && !*klass) {
    const ProgramPart* part = partWith(input.program, name);
    if (!part)
      return failure("class ", displayText(dottedName(name)), " is in a module that is not resolved by default");
    // Preparing the program skipped this class without a message. Defining it again gives the reason.
    klass = defineClass({.loader = applicationLoader(), .name = name, .bytes = TRY(part->entry.read(name + ".class"))});
  }
  if (!klass.ok()) return takeExceptionAsError("load " + dottedName(name));
  return *klass;
}

Checked<> linkInspectedClass(Class* klass) {
  if (klass->state != ClassState::Loaded) return {};
  if (klass->super) TRY(linkInspectedClass(klass->super));
  for (Class* interface : klass->interfaces) TRY(linkInspectedClass(interface));
  if (linkClass(klass).ok()) return {};
  if (VerifyFailure details; pendingExceptionIs("java/lang/VerifyError")) {
    takePendingException();
    if (!verifyMethods(klass, &details).ok() && details.method)
      return takeVerifyError(*klass->findMethod(details.method->name, details.method->descriptor), details);
  }
  return takeExceptionAsError("link " + klass->externalName());
}

} // namespace jaot
