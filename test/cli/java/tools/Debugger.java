import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.file.*;
import java.util.*;

/** Takes Debugged, which listens on a port of the loopback address, through a session, and prints all that it sees. */
public class Debugger {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static ClassType target;
    static ThreadReference thread;
    static List<String> source;

    static <T extends Event> T await(Class<T> kind, EventRequest request) throws Exception {
        request.enable();
        vm.resume();
        while (true)
            for (Event event : vm.eventQueue().remove()) {
                if (event.request() != request) continue;
                requests.deleteEventRequest(request);
                if (event instanceof LocatableEvent at) {
                    thread = at.thread();
                    System.out.println(kind.getSimpleName() + " at " + at.location().method().name() + " " + at.location());
                }
                return kind.cast(event);
            }
    }

    static void runTo(String comment) throws Exception {
        int line = 1;
        while (!source.get(line - 1).endsWith("// " + comment)) line++;
        await(BreakpointEvent.class, requests.createBreakpointRequest(target.locationsOfLine(line).get(0)));
    }

    static void step(int depth) throws Exception {
        StepRequest request = requests.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        for (String filter : List.of("java.*", "jdk.*", "sun.*")) request.addClassExclusionFilter(filter);
        await(StepEvent.class, request);
    }

    static String show(Value value) {
        return value instanceof ObjectReference object && !(value instanceof StringReference) ? object.type().name() : "" + value;
    }

    static void showFrames(int count) throws Exception {
        for (StackFrame frame : thread.frames(0, count)) {
            Map<String, String> locals = new TreeMap<>();
            frame.getValues(frame.visibleVariables()).forEach((local, value) -> locals.put(local.name(), show(value)));
            System.out.println("  " + frame.location() + " " + show(frame.thisObject()) + " " + locals);
        }
    }

    static void set(int depth, String name, Value value) throws Exception {
        thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), value);
    }

    public static void main(String[] args) throws Exception {
        source = Files.readAllLines(Path.of(args[1]));
        var connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
            .filter(each -> each.name().endsWith("SocketAttach")).findAny().orElseThrow();
        var settings = connector.defaultArguments();
        settings.get("hostname").setValue("127.0.0.1");
        settings.get("port").setValue(args[0]);
        vm = connector.attach(settings);
        vm.eventQueue().remove();
        requests = vm.eventRequestManager();
        ClassPrepareRequest preparation = requests.createClassPrepareRequest();
        preparation.addClassFilter("Debugged");
        target = (ClassType) await(ClassPrepareEvent.class, preparation).referenceType();

        // A breakpoint in the library comes once the program's methods have been compiled.
        ReferenceType printer = vm.classesByName("java.io.PrintStream").get(0);
        await(BreakpointEvent.class, requests.createBreakpointRequest(printer.methodsByName("println", "(Ljava/lang/String;)V").get(0).location()));
        runTo("price");
        showFrames(3);
        for (MonitorInfo held : thread.ownedMonitorsAndFrames()) System.out.println("holds " + show(held.monitor()) + " " + held.stackDepth());
        set(0, "cents", vm.mirrorOf(7));
        set(1, "before", vm.mirrorOf(0L));
        set(1, "item", vm.mirrorOf("coffee"));
        set(2, "rate", vm.mirrorOf(2.5));
        ObjectReference till = thread.frame(1).thisObject();
        System.out.println(till.invokeMethod(thread, target.methodsByName("describe").get(0), List.of(vm.mirrorOf(4)), 0));
        step(StepRequest.STEP_OUT);
        showFrames(2);
        for (int i = 0; i < 4; i++) step(StepRequest.STEP_OVER);

        runTo("library");
        step(StepRequest.STEP_INTO);
        ExceptionEvent thrown = await(ExceptionEvent.class, requests.createExceptionRequest(null, true, true));
        System.out.println(show(thrown.exception()) + " to be caught at " + thrown.catchLocation());

        ModificationWatchpointEvent change = await(ModificationWatchpointEvent.class, requests.createModificationWatchpointRequest(target.fieldByName("takings")));
        System.out.println(change.valueCurrent() + " becomes " + change.valueToBe());
        System.out.println(await(AccessWatchpointEvent.class, requests.createAccessWatchpointRequest(target.fieldByName("sold"))).valueCurrent());
        MethodExitRequest exits = requests.createMethodExitRequest();
        exits.addClassFilter(target);
        System.out.println(await(MethodExitEvent.class, exits).returnValue() + " " + target.instances(0).size() + " " + till.referringObjects(0).size());

        vm.redefineClasses(Map.of(target, Files.readAllBytes(Path.of("changed/Debugged.class"))));
        MethodEntryRequest entries = requests.createMethodEntryRequest();
        entries.addClassFilter(target);
        await(MethodEntryEvent.class, entries);
        System.out.println("the caller is obsolete: " + thread.frame(1).location().method().isObsolete());

        if (!vm.version().startsWith("17")) {
            runTo("virtual");
            System.out.println(ThreadReference.class.getMethod("isVirtual").invoke(thread) + " " + thread.isSuspended());
            step(StepRequest.STEP_OVER);
            showFrames(1);
        }
        vm.dispose();
    }
}
