// The programs in a JDK's bin, other than java. Each only starts a class of the JDK.
#pragma once

#include <string_view>

namespace jaot {

struct JdkTool {
  std::string_view name, mainClass;
  /// Whether its launcher expands DIR/* in a class path, and passes CLASSPATH on.
  bool takesClassPath = false;
  /// With spaces between them.
  std::string_view vmOptions;
};

constexpr JdkTool kJdkTools[] = {
    {"jar", "sun.tools.jar.Main"},
    {"jarsigner", "sun.security.tools.jarsigner.Main"},
    {"javac", "com.sun.tools.javac.Main", true},
    {"javadoc", "jdk.javadoc.internal.tool.Main", true},
    {"javap", "com.sun.tools.javap.Main", true},
    {"jcmd", "sun.tools.jcmd.JCmd"},
    {"jconsole", "sun.tools.jconsole.JConsole", false,
     "--add-opens=java.base/java.io=jdk.jconsole -Djconsole.showOutputViewer -Djdk.attach.allowAttachSelf=true"},
    {"jdb", "com.sun.tools.example.debug.tty.TTY"},
    {"jdeprscan", "com.sun.tools.jdeprscan.Main", true},
    {"jdeps", "com.sun.tools.jdeps.Main", true},
    {"jfr", "jdk.jfr.internal.tool.Main"},
    {"jimage", "jdk.tools.jimage.Main"},
    {"jinfo", "sun.tools.jinfo.JInfo"},
    {"jlink", "jdk.tools.jlink.internal.Main"},
    {"jmap", "sun.tools.jmap.JMap"},
    {"jmod", "jdk.tools.jmod.Main"},
    {"jnativescan", "com.sun.tools.jnativescan.Main", true},
    {"jpackage", "jdk.jpackage.main.Main"},
    {"jps", "sun.tools.jps.Jps"},
    {"jrunscript", "com.sun.tools.script.shell.Main"},
    {"jshell", "jdk.internal.jshell.tool.JShellToolProvider", true},
    {"jstack", "sun.tools.jstack.JStack"},
    {"jstat", "sun.tools.jstat.Jstat"},
    {"jstatd", "sun.tools.jstatd.Jstatd"},
    {"jwebserver", "sun.net.httpserver.simpleserver.JWebServer"},
    {"keytool", "sun.security.tools.keytool.Main"},
    {"rmiregistry", "sun.rmi.registry.RegistryImpl"},
    {"serialver", "sun.tools.serialver.SerialVer", true},
};

} // namespace jaot
