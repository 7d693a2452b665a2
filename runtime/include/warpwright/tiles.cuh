/* A block's tile of two axes of a range. Adjacent threads take adjacent values of x, along which the stores run. A view
 * that runs along y is read along y, into shared memory. Each thread has `items` indices, in packs along x. */
#ifndef WARPWRIGHT_TILES_CUH
#define WARPWRIGHT_TILES_CUH

#include <warpwright/packs.cuh>
#include <warpwright/teams.cuh>

namespace {

template <class Index, int pack, int width, int height> class ww_tile {
  static constexpr int threads = 256, across = width / pack, down = threads / across;

public:
  static constexpr int items = width * height / threads;

  /* `x_tile` and `y_tile` count tiles. */
  WW_INLINE ww_tile(Index x_begin, Index x_end, int x_tile, Index y_begin, Index y_end, int y_tile)
      : left(x_begin + (Index)x_tile * width), top(y_begin + (Index)y_tile * height),
        columns((int)(x_end - left < width ? x_end - left : width)),
        rows((int)(y_end - top < height ? y_end - top : height)) {}

  /* The elements at these show how far apart a view's rows lie. */
  WW_INLINE Index first_x() const { return left; }
  WW_INLINE Index second_x() const { return left + (columns > 1); }
  WW_INLINE Index first_y() const { return top; }
  WW_INLINE Index second_y() const { return top + (rows > 1); }

  WW_INLINE bool has(int item) const {
    return item % pack < columns - column_of(0) && item / pack * down < rows - row_of(0);
  }
  WW_INLINE Index x(int item) const { return left + nearest(column_of(item), columns); }
  WW_INLINE Index y(int item) const { return top + nearest(row_of(item), rows); }

  /* A view's part of the tile. A line holds one x, and the lines lie so that a warp's reads meet in no bank. */
  template <class T> struct staged {
    static constexpr int line_bytes = (int)(height * sizeof(T) + (sizeof(T) < 4 ? 4 : sizeof(T)));
    char *bytes;
    int columns, rows;

    WW_INLINE T *line(unsigned column) const {
      return (T *)(bytes + (column / pack + column % pack * across) * line_bytes);
    }
    WW_INLINE T operator()(int item) const {
      return line(nearest(column_of(item), columns))[nearest(row_of(item), rows)];
    }
  };

  /* Takes the elements at the first y, for the first and the second x. `slot` tells one view from another. A barrier
   * must come before the result is read. */
  template <int slot, class T, class Path = ww_plain_path>
  WW_INLINE staged<T> stage(const T &first, const T &second, Path path = {}) const {
    __shared__ ww_bytes<16> storage[width * staged<T>::line_bytes / 16];
    const staged<T> lines = {(char *)storage, columns, rows};
    const int64_t pitch = &second - &first;
    if constexpr (16 % sizeof(T) == 0 && width * height * sizeof(T) % (16 * threads) == 0) {
      if (((uintptr_t)&first | (uintptr_t)&second | rows * sizeof(T)) % 16 == 0) {
        stage_in_packs(lines, &first, pitch, path);
        return lines;
      }
    }
    stage_one_by_one(lines, &first, pitch, path);
    return lines;
  }

  /* Takes the elements at the first x, for the first and the second y. */
  template <class T, class Path = ww_plain_path>
  WW_INLINE void store(T &first, const T &second, const T *values, Path path = {}) const {
    using Pack = ww_pack<T, pack>;
    const int64_t pitch = &second - &first;
    T *own = &first + row_of(0) * pitch + column_of(0);
    if (Pack::is_aligned(&first) && Pack::is_aligned(&second) && columns % pack == 0) {
      WW_UNROLL
      for (int item = 0; item < items; item += pack, own += down * pitch) {
        const Pack packed = Pack::of(values + item);
        if (has(item)) packed.store_at_once(own, path);
      }
    } else {
      /* nvcc would compute all the addresses ahead of the branch, and hold them in registers. */
      int64_t step[] = {down * pitch};
      ww_hold(step);
      WW_UNROLL
      for (int item = 0; item < items; item++) {
        if (has(item)) path.store(own[item % pack], values[item]);
        if (item % pack == pack - 1) own += step[0];
      }
    }
  }

private:
  const Index left, top;
  const int columns, rows;

  /* With packs, a thread computes an item that it lacks at the nearest index of the tile, and does not store it. */
  static WW_INLINE int nearest(int place, int count) { return pack > 1 && place >= count ? count - 1 : place; }

  static WW_INLINE int column_of(int item) { return (int)(threadIdx.x % across) * pack + item % pack; }
  static WW_INLINE int row_of(int item) { return (int)(threadIdx.x / across) + item / pack * down; }

  template <class T, class Path>
  WW_INLINE void stage_one_by_one(staged<T> lines, const T *first, int64_t pitch, Path path) const {
    constexpr int count = items < 16 ? items : 16, step = threads / height;
    const int row = (int)(threadIdx.x % height);
    int column = (int)(threadIdx.x / height);
    if (row >= rows) return;
    WW_NO_UNROLL
    for (const T *own = first + column * pitch + row; column < columns; column += count * step) {
      T values[count] = {};
      WW_UNROLL
      for (int i = 0; i < count; i++, own += step * pitch)
        if (i * step < columns - column) values[i] = path.load(*own);
      ww_hold(values);
      WW_UNROLL
      for (int i = 0; i < count; i++) lines.line(column + i * step)[row] = values[i];
    }
  }

  template <class T, class Path>
  WW_INLINE void stage_in_packs(staged<T> lines, const T *first, int64_t pitch, Path path) const {
    constexpr int length = 16 / sizeof(T), in_line = height / length, count = width * in_line / threads;
    const int column = (int)(threadIdx.x / in_line), row = (int)(threadIdx.x % in_line) * length;
    ww_pack<T, length> packs[count] = {};
    WW_UNROLL
    for (int p = 0; p < count; p++) {
      const int own = column + p * (threads / in_line);
      if (own < columns && row < rows) packs[p].load_at_once(first + own * pitch + row, path);
    }
    WW_UNROLL
    for (int p = 0; p < count; p++) {
      ww_bytes<4> *const words = (ww_bytes<4> *)(lines.line(column + p * (threads / in_line)) + row);
      WW_UNROLL
      for (int w = 0; w < 4; w++) words[w].word[0] = packs[p].bytes.word[w];
    }
  }
};

} // namespace

#endif
