// What an inspection command is given: a source file, a class file, a jar, a class path, or the name of a class.
#pragma once

#include "driver/setup/Jdk.h"
#include "driver/setup/Program.h"

namespace jaot {

struct Input {
  Jdk jdk;
  /// Has no parts if only the JDK is inspected.
  Program program;
  /// The sorted internal names of the classes that the input stands for, without those that it only depends on.
  Words classes;
  /// With `launch`, for `describeLaunch` and `runProgram`.
  std::string classPath;
  /// `what` is empty if no class has a main method.
  Launch launch;
  /// Empty unless the input is a source file.
  std::string sourceFile;
  /// Where else sources may lie.
  Words sourceFolders;
  bool useSnapshot = true;
};

/// Selects the JDK and compiles a source file. Call it before any VM has started.
Checked<Input> openInput(const CommandLine& line);

/// Starts a VM that has the input's classes and runs none of their code, and does `work` in it. Gives the exit code,
/// after reporting any error.
int withInspectionVm(const Input& input, FunctionRef<Checked<>()> work);

/// The same in a child process, which leaves this one free to start a VM of its own. Gives what `work` gives.
Checked<std::string> askInspectionVm(const Input& input, FunctionRef<Checked<std::string>()> work);

/// Within `withInspectionVm`: a class of the input or the JDK, by its internal name. It need not verify.
Checked<Class*> loadInspectedClass(const Input& input, const std::string& name);

/// Links a class. If it does not verify, the error shows the instruction, and the types found and expected.
Checked<> linkInspectedClass(Class* klass);

/// The first part that has a class of this internal name, or null.
const ProgramPart* partWith(const Program& program, const std::string& name);

} // namespace jaot
