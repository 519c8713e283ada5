// Lists N-Queens the usual fast way: three bit masks, recursion, and buffered output.
// It writes the bytes of `queens list N --var input --format FORMAT`, for N from 1 to 31.
// gcc -O3 -march=native plain_lister.c
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BOARD, COLUMNS, MATRIX, JSON, FORMATS };
static const char* const names[FORMATS] = {"board", "columns", "matrix", "json"};

static int n, format, is_first = 1, columns[32];
static char empty_grid[2 * 32 * 32];
// It is written out when 64 KB are full, and has room for one more placement.
static char buffer[(1 << 16) + sizeof empty_grid], *end = buffer;

static void flush(void) {
  if (fwrite(buffer, 1, end - buffer, stdout) != (size_t)(end - buffer)) exit(2);
  end = buffer;
}

static char* put_number(char* at, int number) {
  if (number >= 10) *at++ = '0' + number / 10;
  *at++ = '0' + number % 10;
  return at;
}

static char* put_columns(char* at, char separator) {
  for (int row = 0; row < n; row++) {
    at = put_number(at, columns[row]);
    *at++ = separator;
  }
  return at - 1;
}

static void put_placement(void) {
  char* at = end;
  if (format == COLUMNS) {
    at = stpcpy(put_columns(at, ' '), "\n");
  } else if (format == JSON) {
    at = stpcpy(put_number(stpcpy(at, "{\"n\":"), n), ",\"columns\":[");
    at = stpcpy(put_columns(at, ','), "]}\n");
  } else {
    if (!is_first) *at++ = '\n';
    memcpy(at, empty_grid, 2 * n * n);
    for (int row = 0; row < n; row++) at[2 * (row * n + columns[row])] = format == BOARD ? 'Q' : '1';
    at += 2 * n * n;
  }
  end = at;
  is_first = 0;
  if (end - buffer >= 1 << 16) flush();
}

static void below(int row, unsigned free_columns, unsigned left, unsigned right) {
  if (!free_columns) put_placement();
  for (unsigned open = free_columns & ~(left | right); open; open &= open - 1) {
    unsigned queen = open & -open;
    columns[row] = __builtin_ctz(queen);
    below(row + 1, free_columns ^ queen, (left | queen) << 1, (right | queen) >> 1);
  }
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  n = atoi(argv[1]);
  while (format < FORMATS && strcmp(argv[2], names[format])) format++;
  if (n < 1 || n > 31 || format == FORMATS) return 2;
  for (int square = 0; square < n * n; square++) {
    empty_grid[2 * square] = format == BOARD ? '.' : '0';
    empty_grid[2 * square + 1] = square % n == n - 1 ? '\n' : ' ';
  }
  setvbuf(stdout, NULL, _IONBF, 0);
  below(0, (1u << n) - 1, 0, 0);
  flush();
}
