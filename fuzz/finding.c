/* Groups findings by cause and saves them. */
#include "fuzz/finding.h"

#include "frontend/parse.h"
#include "fuzz/command.h"
#include "fuzz/process.h"
#include "ir/spelling.h"
#include "runtime/cases/notation.h"
#include "support/files.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/stat.h>

/* ---- Causes ---- */

static bool is_in_word(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

/* Keeps the words that are all letters: numbers, registers, opcodes and names go. */
static void put_plain_words(Text *out, const char *text, unsigned most)
{
    for (const char *start = text; *text && most; text++) {
        size_t length = 0, letters = 0;
        for (; is_in_word(text[length]); length++)
            letters += isalpha((unsigned char)text[length]) != 0;
        if (letters > 1 && letters == length && (text == start || !strchr("@%$", text[-1]))) {
            text_char(out, ' ');
            text_bytes(out, text, length);
            most--;
        }
        text += length ? length - 1 : 0;
    }
}

const char *finding_symptom(Arena *arena, const Result *result)
{
    Text symptom = {.arena = arena};
    const char *message = result->message, *function = strstr(message, ", function '");
    text_format(&symptom, "%s:", result_names[result->kind]);
    if (result->kind == RESULT_FAULT && strrchr(message, ':')) {
        message = strrchr(message, ':'); /* after the place and the instruction */
    } else if (function && strstr(function, "': ")) {
        text_format(&symptom, " %.*s", (int)(function - message), message);
        message = strstr(function, "': ");
    }
    if (result->kind != RESULT_WRONG_VALUE)
        put_plain_words(&symptom, message, 6);
    return text_terminated(&symptom);
}

/* Most programs need these to show a value at all. */
static bool is_scaffolding(const IrValue *value)
{
    return value->op == IR_RET || value->op == IR_STORE || value->op == IR_GETELEMENTPTR ||
           value->op == IR_BITCAST ||
           (value->op == IR_INTRINSIC &&
            (value->intrinsic == IR_amdgcn_mbcnt_lo || value->intrinsic == IR_amdgcn_workitem_id_x));
}

static void put_operations(Text *out, const IrModule *module)
{
    bool is_used[IR_OPCODE_COUNT + IR_INTRINSIC_COUNT] = {0};
    ARRAY_EACH (i, module->functions)
        ARRAY_EACH (j, module->functions.items[i]->blocks)
            IR_EACH_VALUE (value, module->functions.items[i]->blocks.items[j])
                is_used[value->op == IR_INTRINSIC ? IR_OPCODE_COUNT + value->intrinsic : value->op] |=
                    !is_scaffolding(value);
    for (unsigned i = 0; i < COUNT_OF(is_used); i++)
        if (is_used[i])
            text_format(out, " %s",
                        i < IR_OPCODE_COUNT ? ir_opcode_words[i] : ir_intrinsic_name(i - IR_OPCODE_COUNT));
}

const char *finding_cause(Context *c, const Finding *finding)
{
    Text cause = {.arena = &c->module};
    text_put(&cause, finding_symptom(&c->module, &finding->result));
    if (finding->result.kind == RESULT_WRONG_VALUE)
        put_operations(&cause, frontend_parse(c, finding->candidate.source));
    return text_terminated(&cause);
}

uint32_t finding_instruction_count(Context *c, const Finding *finding)
{
    const IrModule *module = frontend_parse(c, finding->candidate.source);
    uint32_t count = 0;
    ARRAY_EACH (i, module->functions)
        ARRAY_EACH (j, module->functions.items[i]->blocks)
            IR_EACH_VALUE (value, module->functions.items[i]->blocks.items[j])
                count++;
    return count;
}

/* ---- Files ---- */

static void put_command(Text *out, const char *program, const Setup *setup, const Candidate *candidate,
                        const char *path)
{
    const char *flags[MAX_FLAGS];
    check_flags(setup, candidate, flags);
    text_put(out, program);
    for (const char **flag = flags; *flag; flag++) {
        text_char(out, ' ');
        notation_write_shell_word(out, *flag);
    }
    text_put(out, *path == '-' ? " ./" : " ");
    notation_write_shell_word(out, path);
}

static void put_reproduction(Text *out, const Setup *setup, const Finding *finding, const char *path)
{
    bool runs = finding->result.kind <= RESULT_FAULT || strcmp(finding->result.stage, "the runtime") == 0;
    if (setup->command) {
        command_expand(out, setup->command, path, "finding.o");
        if (runs)
            put_command(out, " && minigcn-run --cases --code finding.o", setup, &finding->candidate, path);
        return;
    }
    const char *program = "minigcn -verify-machineinstrs -filetype=obj -o /dev/null";
    if (finding->result.kind <= RESULT_FAULT)
        program = "minigcn-run --cases";
    else if (runs)
        program = "minigcn-run --compare";
    put_command(out, program, setup, &finding->candidate, path);
}

/* A line break in a file name or a command must not end the comment. */
static void put_comment(Text *out, const char *label, const char *text)
{
    text_format(out, "; %s: ", label);
    for (; *text; text++)
        text_string(out, *text == '\n' || *text == '\r' ? STRING("\n; ") : (String){text, 1});
    text_char(out, '\n');
}

void finding_write(Context *c, Text *out, const Setup *setup, const Finding *finding, const char *path)
{
    Text command = {.arena = &c->module}, case_line = {.arena = &c->module};
    put_reproduction(&command, setup, finding, path);
    Result result = finding->result;
    if (result.kind <= RESULT_FAULT) {
        sig_atomic_t interrupted = process_interrupted;
        process_interrupted = 0; /* what has been reduced so far is still worth saving */
        Result again = process_check(c, setup, &finding->candidate, &case_line);
        result = case_line.length ? again : result;
        process_interrupted |= interrupted;
    }
    put_comment(out, result_names[result.kind], result.message);
    put_comment(out, "found by", finding->origin);
    put_comment(out, "reproduce with", text_terminated(&command));
    text_string(out, text_view(&case_line));

    /* The lines that it came with have served their turn. */
    String source = finding->candidate.source;
    while (string_starts_with(source, STRING("; CASE:"))) {
        const char *end = memchr(source.bytes, '\n', source.length);
        size_t length = end ? (size_t)(end + 1 - source.bytes) : source.length;
        source = (String){source.bytes + length, source.length - length};
    }
    text_string(out, source);
}

const char *finding_save(Context *c, const Setup *setup, const Finding *finding, const char *folder,
                         const char *stem)
{
    Text path = {.arena = &c->module}, text = {.arena = &c->module};
    mkdir(folder, 0777); /* if that fails, so will the write */
    FilesResult saved = {FILES_CLASH};
    for (unsigned copy = 0; saved.status == FILES_CLASH; copy++) {
        path.length = text.length = 0;
        text_format(&path, copy ? "%s/%s-%u.ll" : "%s/%s.ll", folder, stem, copy + 1);
        struct stat status;
        if (lstat(text_terminated(&path), &status) == 0)
            continue; /* spares making the text, which runs the program again */
        finding_write(c, &text, setup, finding, path.bytes);
        saved = files_create((OutputFile){path.bytes, text_view(&text)});
    }
    if (saved.status == FILES_OK)
        return path.bytes;
    fwrite(text.bytes, 1, text.length, stdout);
    diag_fail(c, DIAG_INVALID, NO_LOCATION, "%s; the finding is on standard output", saved.message);
}
