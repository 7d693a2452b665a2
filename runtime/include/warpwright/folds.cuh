/* Splits the variables that a shared loop carries among a team, and puts them together again after it. Each thread ends
 * with the same bits, and the order of the operations is fixed by the shape of the launch.
 *
 * A carried variable is described by an object with a State that it can get and set, a `merge` of two states that gives
 * the same in either order, and a `clear` that leaves a state which changes nothing when merged. */
#ifndef WARPWRIGHT_FOLDS_CUH
#define WARPWRIGHT_FOLDS_CUH

#include <warpwright/collectives.cuh>
#include <warpwright/teams.cuh>

namespace {

/* Folds */

struct ww_and_operation {
  template <class T> WW_INLINE T operator()(T a, T b) const { return (T)(a & b); }
};
struct ww_or_operation {
  template <class T> WW_INLINE T operator()(T a, T b) const { return (T)(a | b); }
};
struct ww_xor_operation {
  template <class T> WW_INLINE T operator()(T a, T b) const { return (T)(a ^ b); }
};
#define ww_and ww_and_operation()
#define ww_or ww_or_operation()
#define ww_xor ww_xor_operation()

/* For a variable that the loop only ever sets to `raised`. */
template <class T> struct ww_flag_operation {
  T raised;
  WW_INLINE T operator()(T a, T b) const { return a == raised ? a : b; }
};

/* A variable that consists of scalars of one type, each of which is folded by itself. */
template <class Scalar, class T, class Operation> struct ww_folded {
  static constexpr int count = sizeof(T) / sizeof(Scalar);
  struct State {
    Scalar field[count];
  };
  T *variable;
  Operation operation;

  WW_INLINE State get() const { return ww_bit_cast<State>(*variable); }
  WW_INLINE void set(const State &state) const { memcpy((void *)variable, (const void *)&state, sizeof(T)); }

  WW_INLINE State merge(State a, const State &b) const {
    WW_UNROLL
    for (int i = 0; i < count; i++) {
      if constexpr (ww_is_same<Operation, ww_product_operation> && ww_is_integer<Scalar>)
        a.field[i] = (Scalar)((unsigned long long)a.field[i] * (unsigned long long)b.field[i]);
      else
        a.field[i] = operation(a.field[i], b.field[i]);
    }
    return a;
  }

  /* With any other operation, it does no harm if every thread starts from the first value. Only -0 changes no sum. */
  WW_INLINE void clear() const {
    constexpr bool multiplies = ww_is_same<Operation, ww_product_operation>;
    if constexpr (multiplies || ww_is_same<Operation, ww_sum_operation> || ww_is_same<Operation, ww_xor_operation>) {
      State state;
      WW_UNROLL
      for (int i = 0; i < count; i++) state.field[i] = (Scalar)(multiplies ? 1.0f : -0.0f);
      set(state);
    }
  }
};

template <class Scalar = void, class T, class Operation> WW_INLINE auto ww_fold(T *variable, Operation operation) {
  return ww_folded<ww_either<ww_is_same<Scalar, void>, T, Scalar>, T, Operation>{variable, operation};
}

template <class T> WW_INLINE auto ww_flag(T *variable, ww_as<T> raised) {
  return ww_fold(variable, ww_flag_operation<T>{raised});
}

/* Selections */

enum ww_selection { WW_FIRST_LEAST, WW_LAST_LEAST, WW_FIRST_GREATEST, WW_LAST_GREATEST };

/* The extreme of a key, the trip that found it, and the variables that were set along with it. The trip is the highest
 * number of its type until one has found anything. */
template <ww_selection wanted, class Key, class Trip, class... Others> struct ww_selected {
  struct State {
    Key key;
    Trip trip;
    unsigned long long others[sizeof...(Others) + 1];
  };
  Key *key;
  Trip *trip;
  void *others[sizeof...(Others) + 1];

  WW_INLINE State get() const {
    State state = {*key, *trip, {}};
    [[maybe_unused]] int i = 0;
    ((state.others[i] = ww_bit_cast<unsigned long long>(*(Others *)others[i]), i++), ...);
    return state;
  }

  WW_INLINE void set(const State &state) const {
    *key = state.key;
    [[maybe_unused]] int i = 0;
    ((*(Others *)others[i] = ww_bit_cast<Others>(state.others[i]), i++), ...);
  }

  WW_INLINE State merge(const State &a, const State &b) const { return beats(b, a) ? b : a; }
  WW_INLINE void clear() const {}

  static WW_INLINE bool beats(const State &a, const State &b) {
    if (a.trip == WW_HIGHEST(Trip) || b.trip == WW_HIGHEST(Trip)) return a.trip < b.trip;
    if (a.key == b.key)
      return wanted == WW_FIRST_LEAST || wanted == WW_FIRST_GREATEST ? a.trip < b.trip : a.trip > b.trip;
    return wanted == WW_FIRST_LEAST || wanted == WW_LAST_LEAST ? a.key < b.key : a.key > b.key;
  }
};

template <ww_selection wanted, class Key, class Trip, class... Others>
WW_INLINE ww_selected<wanted, Key, Trip, Others...> ww_select(Key *key, Trip *trip, Others *...others) {
  return {key, trip, {others...}};
}

/* Meetings. `mask` holds the lanes that make the call, which are whole teams. */

template <class Fold, class State> WW_INLINE State ww_merge_lanes(unsigned mask, int lanes, Fold fold, State state) {
  WW_NO_UNROLL
  for (int run = 1; run < lanes && run < 32; run *= 2) state = fold.merge(state, ww_warp_shuffle_xor(mask, state, run));
  return state;
}

template <class Fold, class State>
WW_INLINE State ww_merge(unsigned mask, const ww_team &team, Fold fold, State state) {
  state = ww_merge_lanes(mask, team.size(), fold, state);
  if (team.size() <= 32) return state;
  const int warps = team.size() / 32;
  state = ww_bit_cast<State>(ww_share_by_warp(state, team.rank() / 32, ww_lane() == 0)[ww_lane() & (warps - 1)]);
  ww_block_sync();
  return ww_merge_lanes(~0u, warps, fold, state);
}

template <class State> WW_INLINE ww_chunks<State> *ww_states_of_block() {
  __shared__ ww_chunks<State> states[1024];
  return states;
}

template <class Fold, class State>
WW_INLINE State ww_merge(unsigned, const ww_column_team &team, Fold fold, State state) {
  if (team.size() == 1) return state;
  ww_chunks<State> *const states = ww_states_of_block<State>();
  for (int half = team.size() / 2; half > 0; half /= 2) {
    if (team.rank() >= half && team.rank() < 2 * half) states[threadIdx.x] = ww_bit_cast<ww_chunks<State>>(state);
    ww_block_sync();
    if (team.rank() < half) state = fold.merge(state, ww_bit_cast<State>(states[threadIdx.x + half * team.spacing()]));
  }
  if (team.rank() == 0) states[threadIdx.x] = ww_bit_cast<ww_chunks<State>>(state);
  ww_block_sync();
  state = ww_bit_cast<State>(states[threadIdx.x & (team.spacing() - 1)]);
  ww_block_sync();
  return state;
}

/* Before the loop. Only the leader keeps what the variables held. */
template <class Team, class... Folds> WW_INLINE void ww_divide(const Team &team, Folds... folds) {
  if (!team.leads()) (folds.clear(), ...);
}

/* After the loop. */
template <class Team, class... Folds> WW_INLINE void ww_combine(unsigned mask, const Team &team, Folds... folds) {
  (folds.set(ww_merge(mask, team, folds, folds.get())), ...);
}

template <class Team, class Fold> WW_INLINE void ww_combine_parts(unsigned mask, ww_phased<Team> &team, Fold fold) {
  using State = typename Fold::State;
  State *const results = team.template next_results<State>(), state = fold.get();
  if (team.finds_results()) {
    WW_UNROLL_BY_4
    for (unsigned part = team.rank(); part < team.parts(); part += team.size())
      state = fold.merge(state, results[part * team.rows()]);
  }
  state = ww_merge(mask, (const Team &)team, fold, state);
  if (team.leaves_results() && team.has_row() && team.rank() == 0) results[team.part() * team.rows()] = state;
  fold.set(state);
}

template <class Team, class... Folds> WW_INLINE void ww_combine(unsigned mask, ww_phased<Team> &team, Folds... folds) {
  (ww_combine_parts(mask, team, folds), ...);
  team.end_stretch();
}

/* Lets each thread of a team see what the others have written. */
WW_INLINE void ww_team_sync(unsigned mask, const ww_team &team) {
  if (team.size() <= 32)
    __syncwarp(mask);
  else
    ww_block_sync();
}

WW_INLINE void ww_team_sync(unsigned, const ww_column_team &) { ww_block_sync(); }

} // namespace

#endif
