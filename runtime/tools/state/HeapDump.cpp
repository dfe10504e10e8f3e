// An HPROF file is a list of records: names, classes and stack traces, and then segments that hold roots and objects.
// Every identifier here is an address, and that of a class is its mirror's.
#include "runtime/tools/state/HeapDump.h"

#include "frontend/support/Text.h"
#include "runtime/heap/Heap.h"
#include "runtime/heap/Walk.h"
#include "runtime/java/Known.h"
#include "runtime/java/StackTrace.h"
#include "runtime/linking/Loading.h"
#include "runtime/linking/Unloading.h"
#include "runtime/tools/state/DumpFile.h"
#include "runtime/tools/state/Stacks.h"

#include <algorithm>
#include <unordered_map>

namespace jaot {
namespace {

enum Record : uint8_t { kText = 1, kLoadClass = 2, kFrame = 4, kTrace = 5, kSegment = 0x1c, kEnd = 0x2c };
enum Item : uint8_t {
  kGlobalRoot = 1,
  kFrameRoot = 3,
  kClassRoot = 5,
  kThreadRoot = 8,
  kClass = 0x20,
  kInstance,
  kObjectArray,
  kPrimitiveArray,
};
constexpr size_t kIdBytes = 8, kSegmentBytes = size_t{1} << 20;
/// The serial number of the trace that has no frames.
constexpr uint32_t kNoTrace = 1;

uint8_t tagOf(BasicType type) { return std::string_view("  L ZCFDBSIJ").find(static_cast<char>(type)); }
size_t bytesOf(BasicType type) { return type == BasicType::Reference ? kIdBytes : size_t{1} << sizeShift(type); }
uint64_t idOf(const void* address) { return reinterpret_cast<uintptr_t>(address); }
uint64_t idOf(Class* klass) { return klass ? idOf(klass->mirror()) : 0; }
bool isInstanceField(const Field& field) { return !field.isStatic() && !field.isInjected; }

void addValue(ByteWriter& out, Object* object, size_t offset, BasicType type) {
  out.number(type == BasicType::Reference ? idOf(object->get<Object*>(offset)) : loadValue(object, offset, type).bits,
             bytesOf(type));
}

class Dumper {
public:
  explicit Dumper(DumpFile& file) : file_(file) {}

  void run() {
    constexpr char kFormat[] = "JAVA PROFILE 1.0.2";
    file_.write(ByteWriter()
                    .add(jaot::bytesOf({kFormat, sizeof kFormat}))
                    .u4(kIdBytes)
                    .u8(nanosOn(CLOCK_REALTIME) / kNanosPerMilli)
                    .bytes);
    heap::forEachObject([&](Object* object) {
      if (Class* klass = classFor(object)) declare(klass);
    });
    for (const Field& field : known::classClass->fields) mirrorFieldIds_[&field] = textId(concat('<', field.name, '>'));
    writeRecord(kTrace, ByteWriter().u4(kNoTrace).u4(0).u4(0));
    ByteWriter threadRoots = describeThreads();

    std::ranges::for_each(classes_, [&](Class* klass) { addClass(klass); });
    heap::forEachObject([&](Object* object) {
      if (!classFor(object)) object->klass->isArray() ? addArray(static_cast<Array*>(object)) : addInstance(object);
    });
    item().add(threadRoots.bytes);
    heap::forEachGlobalRoot([&](Object* object) { item().u1(kGlobalRoot).u8(idOf(object)).u8(0); });
    for (Class* klass : classes_)
      if (!klass->owner->isCollectable) item().u1(kClassRoot).u8(idOf(klass));
    endSegment();
    writeRecord(kEnd, {});
  }

private:
  /// Null unless the object is a mirror that the format takes for a class.
  static Class* classFor(Object* object) {
    Class* klass = object->klass->kind == ClassKind::Mirror ? static_cast<Mirror*>(object)->reflected.get() : nullptr;
    return klass && !klass->isPrimitive() && klass->mirror() == object ? klass : nullptr;
  }

  /// `laterBytes` of the record follow from elsewhere.
  void writeRecord(Record tag, const ByteWriter& body, size_t laterBytes = 0) {
    file_.write(ByteWriter().u1(tag).u4(0).u4(body.bytes.size() + laterBytes).bytes);
    file_.write(body.bytes);
  }

  /// Only before the first segment may the text be new.
  uint64_t textId(std::string_view text) {
    auto [entry, isNew] = texts_.try_emplace(std::string(text), texts_.size() + 1);
    if (isNew) writeRecord(kText, ByteWriter().u8(entry->second).add(jaot::bytesOf(text)));
    return entry->second;
  }

  void declare(Class* klass) {
    classes_.push_back(klass);
    serials_[klass] = classes_.size();
    for (const Field& field : klass->fields) textId(field.name);
    writeRecord(kLoadClass, ByteWriter().u4(classes_.size()).u8(idOf(klass)).u4(kNoTrace).u8(textId(klass->name)));
  }

  /// Writes the traces, and gives the roots that belong to them.
  ByteWriter describeThreads() {
    ByteWriter roots;
    uint32_t serial = 0;
    uint64_t frameId = 0;
    auto describe = [&](Object* javaThread) {
      InspectedStack stack = inspectStack(javaThread, StackDetail::FramesAndObjects);
      ++serial;
      ByteWriter trace;
      trace.u4(kNoTrace + serial).u4(serial).u4(stack.frames.size());
      roots.u1(kThreadRoot).u8(idOf(javaThread)).u4(serial).u4(kNoTrace + serial);
      for (size_t depth = 0; const InspectedFrame& frame : stack.frames) {
        constexpr int kNativeLine = -3;
        Method* method = frame.method;
        ByteWriter record;
        record.u8(++frameId).u8(textId(method->name)).u8(textId(method->descriptor));
        record.u8(textId(sourceFileOf(method->holder))).u4(serials_[method->holder]);
        writeRecord(kFrame, record.u4(method->code().bytecode ? lineNumberOf(frame) : kNativeLine));
        trace.u8(frameId);
        for (Object* object : std::exchange(stack.objects[frame.group], {}))
          roots.u1(kFrameRoot).u8(idOf(object)).u4(serial).u4(depth);
        ++depth;
      }
      writeRecord(kTrace, trace);
    };
    forEachJavaThread([&](Object* javaThread, ThreadRecord&) { describe(javaThread); });
    heap::forEachObject([&](Object* object) {
      if (isVirtual(object)) describe(object);
    });
    return roots;
  }

  ByteWriter& item() {
    if (segment_.bytes.size() >= kSegmentBytes) endSegment();
    return segment_;
  }

  void endSegment(size_t laterBytes = 0) {
    if (!segment_.bytes.empty()) writeRecord(kSegment, segment_, laterBytes);
    segment_.bytes.clear();
  }

  size_t instanceBytesOf(Class* klass) {
    auto [entry, isNew] = instanceBytes_.try_emplace(klass);
    for (; isNew && klass; klass = klass->super)
      for (const Field& field : klass->fields) entry->second += isInstanceField(field) ? bytesOf(field.type) : 0;
    return entry->second;
  }

  void addClass(Class* klass) {
    ByteWriter& out = item();
    out.u1(kClass).u8(idOf(klass)).u4(kNoTrace).u8(idOf(klass->super.get())).u8(idOf(klass->loader->object.get()));
    out.u8(idOf(klass->signers.get())).u8(idOf(klass->protectionDomain.get())).u8(0).u8(0);
    out.u4(instanceBytesOf(klass)).u2(0);
    // The mirror's own fields count as static ones, or what only they keep would seem to be garbage.
    std::vector<const Field*> statics;
    for (const Field& field : klass->fields)
      if (field.isStatic()) statics.push_back(&field);
    for (const Field& field : known::classClass->fields)
      if (isInstanceField(field) && field.type == BasicType::Reference && klass->mirror()->get<Object*>(field.offset))
        statics.push_back(&field);
    out.u2(statics.size());
    for (const Field* field : statics) {
      out.u8(field->isStatic() ? textId(field->name) : mirrorFieldIds_[field]).u1(tagOf(field->type));
      addValue(out, klass->mirror(), field->offset, field->type);
    }
    out.u2(std::ranges::count_if(klass->fields, isInstanceField));
    for (const Field& field : klass->fields)
      if (isInstanceField(field)) out.u8(textId(field.name)).u1(tagOf(field.type));
  }

  void addInstance(Object* object) {
    ByteWriter& out = item();
    out.u1(kInstance).u8(idOf(object)).u4(kNoTrace).u8(idOf(object->klass.get())).u4(instanceBytesOf(object->klass));
    for (const Class* klass = object->klass; klass; klass = klass->super)
      for (const Field& field : klass->fields)
        if (isInstanceField(field)) addValue(out, object, field.offset, field.type);
  }

  void addArray(Array* array) {
    constexpr size_t kLongestRecord = UINT32_MAX - 2 * kSegmentBytes;
    BasicType type = array->klass->kind == ClassKind::ObjectArray ? BasicType::Reference : array->klass->elementType;
    // The format has no room for the end of a longer one.
    size_t length = std::min<size_t>(array->length, kLongestRecord / bytesOf(type));
    ByteWriter& out = item();
    out.u1(type == BasicType::Reference ? kObjectArray : kPrimitiveArray).u8(idOf(array)).u4(kNoTrace).u4(length);
    type == BasicType::Reference ? out.u8(idOf(array->klass.get())) : out.u1(tagOf(type));
    bool isLong = length * bytesOf(type) > kSegmentBytes;
    if (isLong) endSegment(length * bytesOf(type));
    for (size_t start = 0; start < length; start += kSegmentBytes) {
      size_t end = std::min(length, start + kSegmentBytes);
      if (bytesOf(type) == 1)
        out.add({array->data<uint8_t>() + start, end - start});
      else
        for (size_t at = start; at < end; ++at) addValue(out, array, kArrayDataOffset + (at << sizeShift(type)), type);
      if (isLong) file_.write(std::exchange(out.bytes, {}));
    }
  }

  DumpFile& file_;
  ByteWriter segment_;
  std::vector<Class*> classes_;
  std::unordered_map<const Class*, size_t> serials_, instanceBytes_;
  std::unordered_map<std::string, uint64_t> texts_;
  std::unordered_map<const Field*, uint64_t> mirrorFieldIds_;
};

} // namespace

Checked<size_t> dumpHeap(const HeapDumpRequest& request) {
  prepareToInspectThreads();
  DumpFile file;
  TRY(file.create(request.path, request.overwrites, request.gzipLevel));
  if (request.isLiveOnly) heap::collect("Heap Dump Initiated GC");
  heap::inspect([&] { Dumper(file).run(); });
  return file.close();
}

void dumpHeapAndReport(const HeapDumpRequest& request, FunctionRef<void(const std::string&)> say) {
  std::string path = printableLine(request.path);
  say(concat("Dumping heap to ", path, " ...\n"));
  int64_t start = nanosOn(CLOCK_MONOTONIC);
  Checked<size_t> size = dumpHeap(request);
  say(size.ok() ? formatted("Heap dump file created [%zu bytes in %.3f secs]\n", *size,
                            secondsOf(nanosOn(CLOCK_MONOTONIC) - start))
                : concat("Unable to create ", path, ": ", size.error().message, '\n'));
}

} // namespace jaot
