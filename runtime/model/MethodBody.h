#pragma once

#include "frontend/classfile/ClassFile.h"
#include "runtime/memory/MetaSpan.h"
#include "runtime/model/MethodData.h"
#include "runtime/model/Published.h"
#include "runtime/model/Root.h"
#include "runtime/model/RuntimePool.h"

namespace jaot {

struct Method;
struct PreparedLink;

/// A link from an invokedynamic instruction, or from a call of a signature-polymorphic method, to the static
/// method that the class library chose for it. A non-null appendix is passed as a further, last argument.
struct CallSite {
  /// Null until linked, and written last.
  Published<Method*> invoker;
  Root appendix;
  Root error;
  /// A build's link, which the class's loader has yet to confirm, and whether that is the link in use: see Adoption.h.
  MetaPtr<const PreparedLink> prepared;
  Published<bool> isAsPrepared;
  uint16_t bci = 0;
};

/// A method's bytecode, with all that is indexed by its offsets and operands. It never changes once its class is
/// loaded. A redefinition gives the method another, and the frames that run this one get an obsolete copy of the
/// Method.
struct MethodBody {
  Code code;
  /// What the operands refer to.
  MetaPtr<RuntimePool> constants;
  MetaPtr<MethodData> data;
  /// One for each invokedynamic instruction, by rising offset.
  MetaSpan<CallSite> callSites;

  CallSite& callSiteAt(unsigned bci) const;
};

} // namespace jaot
