/* Two segments after all others, which `jaot build` moves and fills. Tools such as strip keep what lies in a segment. */
SECTIONS {
  .jaot.code ALIGN(4096) : { KEEP(*(.jaot.code)) }
  .jaot.package ALIGN(4096) : { KEEP(*(.jaot.package)) }
} INSERT AFTER .bss;

/* Every start runs these, as it does the first functions of .text. */
SECTIONS {
  .init : { KEEP(*(.init)) }
  .plt : { *(.plt) }
  .text.startup : { *(.text.startup .text.startup.*) *libgcc.a:cpuinfo.o(.text) }
} INSERT BEFORE .text;
