# Writes a program's manual page from its --help, so that the two cannot differ.
#   cmake -D PROGRAM=... -D PURPOSE=... -D VERSION=... -D PAGE=... -P man_page.cmake
get_filename_component(name ${PROGRAM} NAME)
string(TOUPPER ${name} title)
execute_process(COMMAND ${PROGRAM} --help OUTPUT_VARIABLE text RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "${PROGRAM} --help failed: ${status}")
endif()

string(REPLACE "\\" "\\e" text "${text}")
string(REPLACE "-" "\\-" text "${text}")
string(REPLACE "'" "\\(aq" text "${text}")
string(REGEX MATCH "^Usage: [^\n]*(\n       [^\n]*)*" usage "${text}")
string(REPLACE "${usage}\n" "" text "${text}")
string(REGEX REPLACE "(Usage: |       )" "" usage "${usage}")
string(REGEX REPLACE "\n\nExit status: " "\n.SH EXIT STATUS\n" text "${text}")
string(REGEX REPLACE "\n\nExamples:\n" "\n.SH EXAMPLES\n" text "${text}")
string(REGEX REPLACE "\n\n([A-Z][^\n]*):\n" "\n.SS \\1\n" text "${text}")
string(REGEX REPLACE "\n     +" " " text "${text}")                                 # a continued line
string(REGEX REPLACE "\n  ([^\n]*[^ \n])  +([^\n]*)" "\n.TP\n\\\\fB\\1\\\\fR\n\\2" text "${text}") # an option
string(REGEX REPLACE "\n  ([^\n]*)" "\n.PP\n\\\\fB\\1\\\\fR" text "${text}")
string(REGEX REPLACE "\n\n+" "\n" text "${text}")

file(WRITE ${PAGE} ".TH ${title} 1 \"\" \"minigcn ${VERSION}\"\n.SH NAME\n${name} \\- ${PURPOSE}\n"
                   ".SH SYNOPSIS\n.nf\n${usage}\n.fi\n.SH DESCRIPTION\n${text}"
                   ".SH SEE ALSO\nThe manual is in share/doc/minigcn, under the same prefix as this page.\n")
