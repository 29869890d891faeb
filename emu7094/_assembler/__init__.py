"""An assembler for absolute FAP, and its inverse. Both take their instructions from the processor's table."""
