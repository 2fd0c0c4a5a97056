#pragma once
#include "apple.h"

// In the order of KINDS in native.ts.
typedef enum {
  ANY, STRING, NUMBER, BOOLEAN, NOTHING, ARRAY, DICTIONARY, DATA, URL, ELEMENT, AX_VALUE, TEXT_RANGE,
  EVENT, EVENT_SOURCE, INPUT_SOURCE, RUNNING_APP, DESCRIPTOR, DISPLAY_MODE,
} Kind;

typedef struct {
  Kind kind;
  long references;
  /** Where it was made, for the report of a leak. */
  const char *maker;
  long size, count;
  void *bytes;
  /** A dictionary's keys and values alternate. */
  Ref *items;
} Object;

/** Numbers are doubles throughout, so that native.ts reads them one way. */
typedef struct { double pid, id, hash, timeout; } Element;

/** Takes over the items' references. */
Ref make(const char *maker, Kind kind, const void *bytes, long size, const Ref *items, long count);
/** Complains of null, a released object or another kind, and then gives a harmless blank. */
Object *use(const char *user, Ref ref, Kind kind);
Ref retain(const char *user, Ref ref, Kind kind);
void release(const char *user, Ref ref);
void complain(const char *user, const char *what);
Ref text(const char *ascii);
Ref number(double value);
double number_in(Ref ref);
Ref lookup(Ref dictionary, Ref key);
int on_main_thread(void);

/** Calls the scene's function of this name. It takes over the arguments; the caller owns the answer. */
Ref ask(const char *name, const Ref *arguments, long count);

#define USE(ref, kind) use(__func__, ref, kind)
#define RETAIN(ref, kind) retain(__func__, ref, kind)
#define RELEASE(ref) release(__func__, ref)
#define MAKE(kind, value) make(__func__, kind, &(value), sizeof(value), NULL, 0)
#define REQUIRE(condition) ((condition) ? (void)0 : complain(__func__, "requires " #condition))
#define ASK(...) ask(__func__, (Ref[]){NULL, __VA_ARGS__} + 1, sizeof((Ref[]){NULL, __VA_ARGS__}) / sizeof(Ref) - 1)
