#include "engine/commands/explain_output.h"
#include <inttypes.h>

/* Viewers expect an operator's time to include its inputs'. */
static double total_milliseconds(const OperatorReport *node)
{
    double total = node->milliseconds;
    FOR_EACH (child, node->children)
        total += total_milliseconds(child);
    return total;
}

static void write_line(const PlanOutput *output, const OperatorReport *node, Buffer *out)
{
    buffer_printf(out, "%s%s%s", node->name, node->details && *node->details ? " " : "",
                  node->details ? node->details : "");
    if (output->costs)
        buffer_printf(out, "  (cost=0.00..%.2f rows=%.0f)", node->cost, node->estimated_rows);
    if (node->measured) {
        buffer_printf(out, "  (actual rows=%" PRIu64, node->rows);
        if (node->loops > 1)
            buffer_printf(out, " loops=%" PRIu64, node->loops);
        if (output->timing)
            buffer_printf(out, " time=%.3f ms", node->milliseconds);
        buffer_add_char(out, ')');
    }
    buffer_add_char(out, '\n');
}

static void write_tree(const PlanOutput *output, const OperatorReport *node, Buffer *margin, Buffer *out)
{
    stack_check();
    write_line(output, node, out);
    for (const char *line = output->programs ? node->programs : NULL; line && *line;) {
        int length = (int)strcspn(line, "\n");
        buffer_printf(out, "%.*s%s  %.*s\n", TEXT_ARGS(buffer_text(margin)), node->children.count ? "|" : " ", length,
                      line);
        line += length + (line[length] != '\0');
    }
    for (size_t i = 0; i < node->children.count; i++) {
        bool last = i + 1 == node->children.count;
        buffer_printf(out, "%.*s%s", TEXT_ARGS(buffer_text(margin)), last ? "+- " : ":- ");
        buffer_add_string(margin, last ? "   " : ":  ");
        write_tree(output, node->children.items[i], margin, out);
        margin->length -= 3;
    }
}

/* Writes nested objects and lists in either format. */
typedef struct Document {
    Buffer *out;
    bool xml;
    int depth;
    bool after_item;
} Document;

static void write_tag(Document *document, const char *slash, const char *name)
{
    buffer_printf(document->out, "<%s", slash);
    for (; *name; name++)
        buffer_add_char(document->out, *name == ' ' ? '-' : *name);
    buffer_add_char(document->out, '>');
}

/* In JSON, an item of a list has no name. */
static void begin_item(Document *document, const char *name, bool in_list)
{
    buffer_printf(document->out, "%s\n%*s", document->after_item && !document->xml ? "," : "", 2 * document->depth, "");
    if (document->xml)
        write_tag(document, "", name);
    else if (!in_list)
        buffer_printf(document->out, "\"%s\": ", name);
    document->after_item = true;
}

static void open_group(Document *document, const char *name, bool in_list, char bracket)
{
    begin_item(document, name, in_list);
    if (!document->xml)
        buffer_add_char(document->out, bracket);
    document->depth++;
    document->after_item = false;
}

static void close_group(Document *document, const char *name, char bracket)
{
    buffer_printf(document->out, "\n%*s", 2 * --document->depth, "");
    if (document->xml)
        write_tag(document, "/", name);
    else
        buffer_add_char(document->out, bracket);
    document->after_item = true;
}

static void write_number(Document *document, const char *name, int decimals, double value)
{
    begin_item(document, name, false);
    buffer_printf(document->out, "%.*f", decimals, value < 1e300 ? value : 1e300);
    if (document->xml)
        write_tag(document, "/", name);
}

static void write_string(Document *document, const char *name, const char *value)
{
    if (!value || !*value)
        return;
    begin_item(document, name, false);
    buffer_add_string(document->out, document->xml ? "" : "\"");
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        if (*at >= ' ' && !strchr(document->xml ? "<>&" : "\"\\", *at))
            buffer_add_char(document->out, (char)*at);
        else
            buffer_printf(document->out, document->xml ? "&#%d;" : *at < ' ' ? "\\u%04x" : "\\%c", *at);
    }
    if (document->xml)
        write_tag(document, "/", name);
    else
        buffer_add_char(document->out, '"');
}

static void write_node(const PlanOutput *output, Document *document, const OperatorReport *node,
                       const char *relationship)
{
    stack_check();
    open_group(document, "Plan", relationship != NULL, '{');
    write_string(document, "Node Type", node->name);
    write_string(document, "Parent Relationship", relationship);
    write_string(document, "Relation Name", node->relation);
    write_string(document, "Alias", node->relation);
    write_string(document, "Details", node->details);
    write_string(document, "Programs", output->programs ? node->programs : NULL);
    if (output->costs) {
        write_number(document, "Startup Cost", 2, 0);
        write_number(document, "Total Cost", 2, node->cost);
        write_number(document, "Plan Rows", 0, node->estimated_rows);
    }
    double loops = (double)MAX(node->loops, 1);
    if (node->measured && output->timing)
        write_number(document, "Actual Total Time", 3, total_milliseconds(node) / loops);
    if (node->measured) {
        write_number(document, "Actual Rows", 2, (double)node->rows / loops);
        write_number(document, "Actual Loops", 0, loops);
    }
    if (node->children.count > 0) {
        open_group(document, "Plans", false, '[');
        for (size_t i = 0; i < node->children.count; i++)
            write_node(output, document, node->children.items[i], i == 0 ? "Outer" : "Inner");
        close_group(document, "Plans", ']');
    }
    close_group(document, "Plan", '}');
}

void plan_output_write(const PlanOutput *output, const OperatorReport *plan, Buffer *out)
{
    if (output->format == EXPLAIN_TEXT) {
        write_tree(output, plan, &(Buffer){out->arena}, out);
        if (output->summary)
            buffer_printf(out, "Planning Time: %.3f ms\n", output->planning_milliseconds);
        if (output->summary && plan->measured)
            buffer_printf(out, "Execution Time: %.3f ms\n", output->execution_milliseconds);
        return;
    }
    Document document = {out, output->format == EXPLAIN_XML, 1};
    buffer_add_string(out, document.xml ? "<explain xmlns=\"http://www.postgresql.org/2009/explain\">" : "[");
    open_group(&document, "Query", true, '{');
    write_node(output, &document, plan, NULL);
    if (output->summary)
        write_number(&document, "Planning Time", 3, output->planning_milliseconds);
    if (output->summary && plan->measured)
        write_number(&document, "Execution Time", 3, output->execution_milliseconds);
    close_group(&document, "Query", '}');
    close_group(&document, "explain", ']');
}
