SECTIONS {
  /DISCARD/ : { *(.eh_frame) }
} INSERT AFTER .text;
