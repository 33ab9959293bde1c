/* Numbers as text, with a decimal point in any locale. Text must end in a byte that cannot belong
 * to a number, with DECIMAL_PADDING readable bytes after it. */
#ifndef ANYLA_MARKET_DECIMAL_H
#define ANYLA_MARKET_DECIMAL_H

#include "anyla.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

enum { DECIMAL_PADDING = 8, DECIMAL_MAX_BYTES = 40 };

typedef enum decimal_outcome {
    DECIMAL_READ,
    DECIMAL_ABSENT,
    DECIMAL_TOO_LARGE, /* for the type */
    DECIMAL_NO_MEMORY
} decimal_outcome;

/* Must succeed before decimal_read or decimal_write is called. */
anyla_status decimal_prepare(void);

/* Reads the number that starts at *text into a float or a double, correctly rounded, and moves
 * *text past it. The exponent is C's or Fortran's; inf, infinity and nan may have any case. */
decimal_outcome decimal_read(const char **text, bool single, void *value);

/* Each writes at most DECIMAL_MAX_BYTES, and returns the end of the number. A floating one gets the
 * fewest digits, from 6 or 15 up, that read back as the same value; trailing zeros are dropped. */
char *decimal_write(char *text, bool single, double value);
char *decimal_write_integer(char *text, int64_t value);

static inline bool is_digit(char byte)
{
    return (unsigned char)(byte - '0') < 10;
}

/* Counts the digits that start the next eight bytes, and gives their value. There is no branch on
 * the count, which in a file's indices cannot be predicted. */
static inline int take_eight_digits(const char *at, uint64_t *value)
{
    const uint64_t ones = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, at, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        word = __builtin_bswap64(word);
    word ^= '0' * ones;
    uint64_t others = (word | (word + 6 * ones)) & 0xf0 * ones;
    int count = others ? __builtin_ctzll(others) / 8 : 8;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *value = (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

/* The same as decimal_read, for a sign and digits. */
static inline decimal_outcome decimal_read_integer(const char **text, int64_t *value)
{
    const char *at = *text;
    bool negative = *at == '-';
    at += negative || *at == '+';
    if (!is_digit(*at))
        return DECIMAL_ABSENT;
    while (*at == '0')
        at++;
    const char *first = at;
    uint64_t magnitude;
    for (at += take_eight_digits(at, &magnitude); is_digit(*at); at++)
        magnitude = 10 * magnitude + (uint64_t)(*at - '0');
    *text = at;
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    bool fits = at - first <= 19 && magnitude <= (uint64_t)INT64_MAX + negative;
    return fits ? DECIMAL_READ : DECIMAL_TOO_LARGE;
}

/* Whether text starts with a word, in any ASCII case. strncasecmp would follow the locale. */
static inline bool starts_with_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *word)
            return false;
    return true;
}

#endif
