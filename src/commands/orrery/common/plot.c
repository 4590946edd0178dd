#include "commands/orrery/common/plot.h"

#include "base/compiler.h"
#include "commands/orrery/common/markup.h"
#include "commands/orrery/common/output.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. */
enum {
    WIDTH = 800,
    LEFT = 100,
    RIGHT = 770,
    TOP = 40,
    BOTTOM = 340,
    LEGEND_TOP = 402,
    LINE_HEIGHT = 18,
    LETTER_WIDTH = 7,
    KEY_WIDTH = 24,
    BAR_CAP = 4,
    LETTERS_ACROSS = (RIGHT - LEFT) / LETTER_WIDTH
};

struct canvas {
    FILE *file;
    struct ruler x, y;
};

/* Okabe and Ito's, which the colour-blind can tell apart. */
static const char *colour_of(const struct plot_series *series)
{
    static const char *const palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#777777"};

    return series->colour < 0 ? "#000000" : palette[series->colour % LENGTH_OF(palette)];
}

static double pixel_x(const struct canvas *canvas, double value)
{
    return LEFT + (RIGHT - LEFT) * ruler_place(&canvas->x, value);
}

static double pixel_y(const struct canvas *canvas, double value)
{
    return BOTTOM - (BOTTOM - TOP) * ruler_place(&canvas->y, value);
}

static bool is_shown(const struct canvas *canvas, const struct plot_point *point)
{
    return isfinite(pixel_x(canvas, point->x)) && isfinite(pixel_y(canvas, point->y));
}

static void draw_text(FILE *file, double x, double y, const char *attributes, const char *text,
                      size_t most_letters)
{
    if (!text)
        return;
    fprintf(file, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    markup_write(file, text, most_letters);
    fputs("</text>\n", file);
}

static void draw_ticks(const struct canvas *canvas)
{
    size_t names = canvas->x.axis->name_count;
    double value;

    for (int i = 0; ruler_tick(&canvas->x, i, &value); i++) {
        char *text = ruler_text(&canvas->x, value);
        double x = pixel_x(canvas, value);
        fprintf(canvas->file, "<path d=\"M%.1f %dV%d\" stroke=\"#e0e0e0\"/>\n", x, TOP, BOTTOM);
        draw_text(canvas->file, x, BOTTOM + LINE_HEIGHT, "text-anchor=\"middle\"", text,
                  1 + LETTERS_ACROSS / (names ? names : 1));
        free(text);
    }
    for (int i = 0; ruler_tick(&canvas->y, i, &value); i++) {
        char *text = ruler_text(&canvas->y, value);
        double y = pixel_y(canvas, value);
        fprintf(canvas->file, "<path d=\"M%d %.1fH%d\" stroke=\"#e0e0e0\"/>\n", LEFT, y, RIGHT);
        draw_text(canvas->file, LEFT - 6, y + 4, "text-anchor=\"end\"", text, LEFT / LETTER_WIDTH);
        free(text);
    }
}

static void draw_frame(const struct canvas *canvas, const struct plot *plot)
{
    FILE *file = canvas->file;

    draw_ticks(canvas);
    fprintf(file, "<path d=\"M%d %dH%dV%dH%dZ\" fill=\"none\" stroke=\"#555555\"/>\n", LEFT, TOP,
            RIGHT, BOTTOM, LEFT);
    draw_text(file, WIDTH / 2.0, TOP - 14,
              "text-anchor=\"middle\" font-size=\"14\" font-weight=\"bold\"", plot->title,
              LETTERS_ACROSS - 10);
    draw_text(file, (LEFT + RIGHT) / 2.0, BOTTOM + 40, "text-anchor=\"middle\"", plot->x.label,
              LETTERS_ACROSS);
    draw_text(file, -(TOP + BOTTOM) / 2.0, LINE_HEIGHT,
              "text-anchor=\"middle\" transform=\"rotate(-90)\"", plot->y.label,
              BOTTOM / LETTER_WIDTH);
}

/* Leaves the path's data open. */
static void open_path(FILE *file, const struct plot_series *series)
{
    fprintf(file, "<path stroke=\"%s\" stroke-width=\"1.6\"", colour_of(series));
    if (series->style & PLOT_AREA)
        fprintf(file, " fill=\"%s\" fill-opacity=\"0.25\"", colour_of(series));
    else
        fputs(" fill=\"none\"", file);
    if (series->style & PLOT_DASHES)
        fputs(" stroke-dasharray=\"6 4\"", file);
    fputs(" d=\"", file);
}

static bool has_path(const struct plot_series *series)
{
    return series->style & (PLOT_LINE | PLOT_DASHES | PLOT_AREA);
}

static void draw_path(const struct canvas *canvas, const struct plot_series *series)
{
    char verb = 'M';

    open_path(canvas->file, series);
    for (const struct plot_point *at = series->points; at < series->points + series->count; at++) {
        if (!is_shown(canvas, at))
            continue;
        fprintf(canvas->file, "%c%.1f %.1f", verb, pixel_x(canvas, at->x), pixel_y(canvas, at->y));
        verb = 'L';
    }
    fputs(series->style & PLOT_AREA && verb == 'L' ? "Z\"/>\n" : "\"/>\n", canvas->file);
}

static void draw_mark(FILE *file, const struct plot_series *series, double x, double y)
{
    if (series->style & (PLOT_MARKS | PLOT_DOTS))
        fprintf(file, "<circle cx=\"%.1f\" cy=\"%.1f\" fill=\"%s\" %s/>\n", x, y, colour_of(series),
                series->style & PLOT_MARKS ? "r=\"3.5\"" : "r=\"2\" fill-opacity=\"0.55\"");
}

static void draw_bar(const struct canvas *canvas, const struct plot_series *series,
                     const struct plot_point *point)
{
    double x = pixel_x(canvas, point->x);
    double low = fmin(BOTTOM, pixel_y(canvas, point->low));
    double high = fmax(TOP, pixel_y(canvas, point->high));

    fprintf(canvas->file,
            "<path d=\"M%.1f %.1fV%.1fm%d 0h%dM%.1f %.1fh%d\" stroke=\"%s\" fill=\"none\"/>\n", x,
            low, high, -BAR_CAP, 2 * BAR_CAP, x - BAR_CAP, low, 2 * BAR_CAP, colour_of(series));
}

static void draw_series(const struct canvas *canvas, const struct plot_series *series)
{
    if (has_path(series))
        draw_path(canvas, series);
    for (const struct plot_point *at = series->points; at < series->points + series->count; at++) {
        if (!is_shown(canvas, at))
            continue;
        if (at->low < at->high)
            draw_bar(canvas, series, at);
        draw_mark(canvas->file, series, pixel_x(canvas, at->x), pixel_y(canvas, at->y));
    }
}

static void draw_legend(FILE *file, const struct plot *plot)
{
    int y = LEGEND_TOP;

    for (size_t i = 0; i < plot->series_count; i++) {
        const struct plot_series *series = &plot->series[i];
        if (!series->name)
            continue;
        if (has_path(series)) {
            open_path(file, series);
            if (series->style & PLOT_AREA)
                fprintf(file, "M%d %dh%dv10h%dZ\"/>\n", LEFT, y - 5, KEY_WIDTH, -KEY_WIDTH);
            else
                fprintf(file, "M%d %dh%d\"/>\n", LEFT, y, KEY_WIDTH);
        }
        draw_mark(file, series, LEFT + KEY_WIDTH / 2.0, y);
        draw_text(file, LEFT + KEY_WIDTH + 8, y + 4, "text-anchor=\"start\"", series->name,
                  LETTERS_ACROSS);
        y += LINE_HEIGHT;
    }
}

static struct canvas fit_canvas(FILE *file, const struct plot *plot)
{
    struct canvas canvas = {file, ruler_start(&plot->x), ruler_start(&plot->y)};

    for (size_t i = 0; i < plot->series_count; i++) {
        for (size_t j = 0; j < plot->series[i].count; j++) {
            const struct plot_point *point = &plot->series[i].points[j];
            ruler_include(&canvas.x, point->x);
            ruler_include(&canvas.y, point->y);
            if (point->low < point->high) {
                ruler_include(&canvas.y, point->low);
                ruler_include(&canvas.y, point->high);
            }
        }
    }
    ruler_round(&canvas.x);
    ruler_round(&canvas.y);
    return canvas;
}

static int height_of(const struct plot *plot)
{
    int height = LEGEND_TOP;

    for (size_t i = 0; i < plot->series_count; i++)
        height += plot->series[i].name ? LINE_HEIGHT : 0;
    return height;
}

static void write_plots(FILE *file, const struct plot *plots, size_t count)
{
    int height = 0;

    for (size_t i = 0; i < count; i++)
        height += height_of(&plots[i]);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"12\">\n"
            "<rect width=\"%d\" height=\"%d\" fill=\"#ffffff\"/>\n",
            WIDTH, height, WIDTH, height, WIDTH, height);

    int top = 0;
    for (const struct plot *plot = plots; plot < plots + count; plot++) {
        struct canvas canvas = fit_canvas(file, plot);
        fprintf(file, "<g transform=\"translate(0 %d)\">\n", top);
        draw_frame(&canvas, plot);
        for (size_t i = 0; i < plot->series_count; i++)
            draw_series(&canvas, &plot->series[i]);
        draw_legend(file, plot);
        fputs("</g>\n", file);
        top += height_of(plot);
    }
    fputs("</svg>\n", file);
}

void plots_save(const char *path, const struct plot *plots, size_t count)
{
    struct held_output output;

    write_plots(held_output_open(&output, path), plots, count);
    held_output_close(&output);
}
