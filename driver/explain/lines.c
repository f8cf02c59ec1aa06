/* Finds lines in the input, and quotes them in assembly. */
#include "driver/explain/lines.h"

enum { MAX_QUOTED_BYTES = 200 };

SourceLines lines_index(Arena *arena, String source)
{
    SourceLines lines = {source};
    ARRAY_PUSH(arena, lines.starts, string_starts_with(source, STRING("\xef\xbb\xbf")) ? 3 : 0);
    for (uint32_t i = 0; i + 1 < source.length; i++)
        if (source.bytes[i] == '\n' || (source.bytes[i] == '\r' && source.bytes[i + 1] != '\n'))
            ARRAY_PUSH(arena, lines.starts, i + 1);
    return lines;
}

uint32_t lines_number(const SourceLines *lines, Location location)
{
    uint32_t low = 0, high = lines->starts.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (lines->starts.items[middle] < location)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

String lines_text(const SourceLines *lines, uint32_t number)
{
    size_t start = lines->starts.items[number - 1];
    size_t end = number < lines->starts.count ? lines->starts.items[number] : lines->source.length;
    while (end > start && (unsigned char)lines->source.bytes[end - 1] <= ' ')
        end--;
    return (String){lines->source.bytes + start, end - start};
}

typedef struct {
    SourceLines lines;
    uint32_t last_quoted;
    Annotator annotator;
} Quoter;

static void quote_source(Text *out, const MirInstruction *instruction, void *state)
{
    Quoter *quoter = state;
    uint32_t number = lines_number(&quoter->lines, instruction->origin);
    if (!number || number == quoter->last_quoted)
        return;
    quoter->last_quoted = number;
    String line = lines_text(&quoter->lines, number);
    size_t start = 0;
    while (start < line.length && (unsigned char)line.bytes[start] <= ' ')
        start++;
    text_format(out, "; %u: ", number);
    for (size_t i = start; i < MIN(line.length, start + MAX_QUOTED_BYTES);
         i++) /* nothing may end the comment */
        text_char(out, (char)((unsigned char)line.bytes[i] < ' ' ? ' ' : line.bytes[i]));
    text_put(out, line.length > start + MAX_QUOTED_BYTES ? "...\n" : "\n");
}

static void give_reason(Text *out, const MirInstruction *instruction, void *state)
{
    (void)state;
    bool is_repeat = instruction->previous && instruction->previous->reason == instruction->reason;
    if (instruction->reason && !is_repeat)
        text_format(out, " ; %s", instruction->reason);
}

const Annotator *lines_annotator(Arena *arena, String source)
{
    Quoter *quoter = ARENA_NEW(arena, Quoter);
    *quoter = (Quoter){lines_index(arena, source), .annotator = {quote_source, give_reason, quoter}};
    return &quoter->annotator;
}
