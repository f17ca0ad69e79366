//! Each fact is drawn, edited and shrunk, and held to a check that shares no code with it.

use itertools::Itertools;

use super::Reach;
use super::tests::{corpus, parsed, shrunk};
use crate::random::Dice;

type Check = fn(&[Vec<&str>]) -> bool;

/// Those whose rules leave only some values of a range, or some orders, each with a check of its own.
const SPARSE: &[(&str, Check)] = &[
    ("n p; a[n]; 1 <= n <= 300; 1 <= a, p <= 1e6; prime(a); distinct(a); not prime(p)", |lines| {
        let is_prime = |word: &&str| {
            word.parse().is_ok_and(|n: i64| n > 1 && (2..=n.isqrt()).all(|d| n % d != 0))
        };
        lines[1].iter().all(is_prime) && lines[1].iter().all_unique() && !is_prime(&lines[0][1])
    }),
    (
        "n; (x y)[n]; 1 <= n <= 300; 0 <= x, y <= 1e18; popcount(x) == 1; 2 <= popcount(y) <= 3",
        |lines| {
            let ones = lines[1].iter().map(|word| word.parse::<u64>().unwrap().count_ones());
            lines[1].len() % 2 == 0 && ones.tuples().all(|(x, y)| x == 1 && (2..=3).contains(&y))
        },
    ),
    ("s; balanced(s); |s| <= 300", |lines| cancels(lines[0][0])),
    (
        "t; repeat t { n; s[n] }; 1 <= t <= 9; 1 <= n; sum(n) <= 300; s in \"()[]{}\"; balanced(s)",
        |lines| lines[2..].iter().step_by(2).all(|line| cancels(line[0])),
    ),
    (
        "n; repeat n { w }; a[n]; 2 <= n <= 300; w matches /[ab]{2,9}/; not palindrome(w); 1 <= a <= 9; palindrome(a)",
        |lines| {
            let (last, words) = lines[1..].split_last().unwrap();
            last.iter().eq(last.iter().rev())
                && words.iter().all(|line| line[0].bytes().ne(line[0].bytes().rev()))
        },
    ),
    ("s; p; s, p matches /[a-z]{1,300}/; substring(p, s)", |lines| {
        lines[0][0].contains(lines[1][0])
    }),
    ("n; repeat n { x y }; 3 <= n <= 300; |x|, |y| <= 1e9; convex(x, y)", |lines| {
        is_convex(lines, 1)
    }),
    (
        "n; repeat n { x y }; 3 <= n <= 1e5; 0 <= x, y <= 700; convex(x, y); clockwise(x, y)",
        |lines| is_convex(lines, -1),
    ),
    ("n; repeat n { x y }; 3 <= n <= 300; 0 <= x, y <= 50; polygon(x, y)", |lines| {
        let points = pairs(&lines[1..]);
        points.iter().circular_tuple_windows().map(|(a, b)| a.0 * b.1 - a.1 * b.0).sum::<i128>() > 0
    }),
    (
        "n m; repeat m { u v }; 2 <= n <= 300; 1 <= m <= 400; 1 <= u, v <= n; simple(u, v); reaches(u, v, 1, n)",
        |lines| reached(lines, 1).contains(&lines[0][0].parse().unwrap()),
    ),
    (
        "n m; repeat m { u v }; 2 <= n <= 300; 1 <= m <= 400; 1 <= u < v <= n; reaches(u, v, 1, n)",
        |lines| reached(lines, 1).contains(&lines[0][0].parse().unwrap()),
    ),
    (
        "n m; repeat m { u v }; 1 <= n <= 300; 0 <= m <= 400; 1 <= u, v <= n; acyclic(u, v); reaches(u, v, n)",
        |lines| {
            reached(lines, lines[0][0].parse().unwrap()).len()
                == lines[0][0].parse::<usize>().unwrap()
        },
    ),
    (
        "n m; repeat m { u v }; 1 <= n <= 300; 0 <= m <= 400; 1 <= u, v <= n; forest(u, v)",
        |lines| {
            let mut trees = Vec::from_iter(0..=300);
            pairs(&lines[1..]).into_iter().all(|(u, v)| {
                let (one, other) = (trees[u as usize], trees[v as usize]);
                trees.iter_mut().filter(|tree| **tree == one).for_each(|tree| *tree = other);
                one != other
            })
        },
    ),
    (
        "n m; repeat m { u v }; 2 <= n <= 40; 1 <= m <= 400; 1 <= u, v <= n; bipartite(u, v); simple(u, v); connected(u, v)",
        |lines| {
            let (edges, mut sides) = (pairs(&lines[1..]), [0; 41]);
            sides[1] = 1;
            for (u, v) in edges
                .repeat(40)
                .into_iter()
                .flat_map(|(u, v)| [(u as usize, v as usize), (v as usize, u as usize)])
            {
                sides[v] = if sides[v] == 0 { -sides[u] } else { sides[v] };
            }
            edges.iter().all(|&(u, v)| sides[u as usize] * sides[v as usize] == -1)
        },
    ),
    ("n; a[2 * n]; 1 <= n <= 300; 1 <= a <= n; frequency(a) == 2", |lines| {
        lines[1].iter().counts().values().all(|&times| times == 2)
    }),
    ("n; s[n]; 1 <= n <= 300; s in \"a-e\"; 0 < frequency(s) <= 70", |lines| {
        ('a'..='e').all(|letter| (1..=70).contains(&lines[1][0].matches(letter).count()))
    }),
    ("n m; g[n][m]; 1 <= n, m <= 20; g in \"#.\"; connected(g, \"#\")", |lines| {
        let land = cells(lines, "#");
        flooded(&land, Vec::from_iter(land.first().copied())).len() == land.len()
    }),
    (
        "n m; g[n][m]; 1 <= n, m <= 20; g in \"#.SG\"; count(g, \"S\") == 1; count(g, \"G\") == 1; reaches(g, \".\", \"S\", \"G\")",
        |lines| flooded(&cells(lines, ".G"), cells(lines, "S")).contains(&cells(lines, "G")[0]),
    ),
    ("n m; g[n][m]; 1 <= n, m <= 20; g in \"#.\"; reaches(g, \".\", 1, 1, n, m)", |lines| {
        let (open, goal) = (cells(lines, "."), (lines.len() - 2, lines[1][0].len() - 1));
        open[0] == (0, 0) && flooded(&open, vec![(0, 0)]).contains(&goal)
    }),
    (
        "q; repeat q { \"push\" x | \"pop\" }; 1 <= q <= 300; 1 <= x <= 9; sofar(count(\"pop\") <= count(\"push\"))",
        |lines| stays(lines[1..].iter().map(|line| if line[0] == "pop" { -1 } else { 1 }), 0..=300),
    ),
    ("n; d[n]; 1 <= n <= 300; |d| <= 1e9; 0 <= sofar(sum(d)) <= 1e9", |lines| {
        stays(lines[1].iter().map(|word| word.parse().unwrap()), 0..=1_000_000_000)
    }),
    ("q; repeat q { 1 | 2 id }; 1 <= q <= 300; 1 <= id <= sofar(count(1))", |lines| {
        (1..lines.len()).all(|at| {
            lines[at].len() == 1
                || lines[at][1].parse::<usize>().unwrap()
                    <= lines[1..at].iter().filter(|line| line.len() == 1).count()
        })
    }),
    (
        "q; repeat q { \"add\" x | \"del\" y }; 1 <= q <= 300; 1 <= x, y <= 1e9; 0 <= sofar(count(\"add\") - count(\"del\"), x, y) <= 1",
        |lines| {
            let mut set = std::collections::HashSet::new();
            lines[1..].iter().all(|line| {
                if line[0] == "add" { set.insert(line[1]) } else { set.remove(line[1]) }
            })
        },
    ),
    (
        "q; repeat q { op w }; 1 <= q <= 300; op in \"+-\"; w matches /[a-z]{1,3}/; sofar(count(op, \"-\") <= count(op, \"+\"), w)",
        |lines| {
            let by_word = lines[1..]
                .iter()
                .map(|line| (line[1], if line[0] == "+" { 1 } else { -1 }))
                .into_group_map();
            by_word.into_values().all(|steps| stays(steps.into_iter(), 0..=300))
        },
    ),
    (
        "n q; repeat q { op u v }; 2 <= n, q <= 300; op in [1, 2]; 1 <= u, v <= n; u != v; 0 <= sofar(count(op, 1) - count(op, 2), min(u, v), max(u, v)) <= 1",
        |lines| {
            let steps = lines[1..].iter().map(|line| {
                ([line[1].min(line[2]), line[1].max(line[2])], if line[0] == "1" { 1 } else { -1 })
            });
            steps.into_group_map().into_values().all(|steps| stays(steps.into_iter(), 0..=1))
        },
    ),
    ("n; p[n]; 1 <= n <= 300; 0 <= p <= n; tree(p, 0)", |lines| {
        let parents = lines[1].iter().map(|word| word.parse::<usize>().unwrap()).collect_vec();
        let ends = |start| {
            (0..300)
                .try_fold(start, |at: usize, _| Some(parents[at - 1]).filter(|&next| next > 0))
                .is_none()
        };
        (1..=parents.len()).all(ends) && parents.iter().filter(|&&parent| parent == 0).count() == 1
    }),
    ("n; p[n - 1]; 2 <= n <= 300; 0 <= p < n; tree(p)", |lines| {
        let parents =
            ["0"].iter().chain(&lines[1]).map(|word| word.parse::<usize>().unwrap()).collect_vec();
        (0..parents.len()).all(|start| (0..300).fold(start, |at, _| parents[at]) == 0)
    }),
    (
        "n; repeat n - 1 { u v }; 2 <= n <= 300; 1 <= u, v <= n; tree(u, v); degree(u, v) <= 3; depth(u, v) < 9",
        |lines| {
            let (edges, mut near) = (pairs(&lines[1..]), vec![1]);
            for _ in 0..8 {
                let next =
                    edges.iter().filter(|edge| near.contains(&edge.0) || near.contains(&edge.1));
                near = next.flat_map(|&edge| <[i128; 2]>::from(edge)).unique().collect();
            }
            near.len() == lines.len()
                && lines[1..].iter().flatten().counts().values().all(|&degree| degree <= 3)
        },
    ),
    (
        "n m; repeat m { u v }; 2 <= n <= 100; 1 <= m <= 200; 1 <= u, v <= n; simple(u, v); connected(u, v); degree(u, v) <= 4",
        |lines| lines[1..].iter().flatten().counts().values().all(|&degree| degree <= 4),
    ),
    ("n; repeat n { x y }; 3 <= n <= 130; 0 <= x, y <= 200; no_three_collinear(x, y)", |lines| {
        pairs(&lines[1..]).into_iter().array_combinations().all(is_triangle)
    }),
    ("n; repeat n { x y }; 1 <= n <= 300; 0 <= x, y <= 9; not collinear(x, y)", |lines| {
        pairs(&lines[1..]).into_iter().unique().array_combinations().any(is_triangle)
    }),
    (
        "n m; a[n]; b[m]; 1 <= n, m <= 300; 1 <= a, b <= 400; distinct(a); distinct(b); b not in a",
        |lines| lines[1..].iter().flatten().all_unique(),
    ),
    ("n; a[n]; b[n]; 1 <= n <= 300; 1 <= a, b <= 9; b not in a", |lines| {
        lines[2].iter().all(|one| !lines[1].contains(one))
    }),
    (
        "n; repeat n { \"{h:02}:{m:02}\" \"{a}/{b}\" }; 1 <= n <= 99; h < 24; m < 60; |a| < b <= 99",
        |lines| {
            lines[1..].iter().all(|line| {
                let (a, b) = line[1]
                    .split('/')
                    .map(|part| part.parse::<i32>().unwrap())
                    .collect_tuple()
                    .unwrap();
                line[0].len() == 5 && line[0] < "24" && &line[0][3..] < "60" && a.abs() < b
            })
        },
    ),
    (
        "k; s[] a[]; 1 <= k <= 26; s in \"A-Z\"; distinct(s); ord(s) - ord(\"A\") < k; len(a) <= 300; 0 <= a <= 9",
        |lines| {
            lines[1][0].bytes().all_unique()
                && lines[1][0].bytes().all(|letter| letter - b'A' < lines[0][0].parse().unwrap())
        },
    ),
    (
        "n; repeat n { s t }; 2 <= n <= 300; s matches /[a-z]{1,5}/; distinct(s); t in s; s != t",
        |lines| {
            let names = lines[1..].iter().map(|line| line[0]).collect_vec();
            lines[1..].iter().all(|line| line[0] != line[1] && names.contains(&line[1]))
        },
    ),
    ("n m; a[n]; b[m]; 1 <= n, m <= 300; 1 <= a, b <= 1e9; a in b", |lines| {
        lines[1].iter().all(|one| lines[2].contains(one))
    }),
    ("n; repeat n { k a[k] }; 1 <= n, k, a <= 300; distinct(all(a))", |lines| {
        lines[1..].iter().flat_map(|line| &line[1..]).all_unique()
    }),
    (
        "n; repeat n { w }; 1 <= n <= 1000; w matches /[ab]+/; sum(len(w)) <= 1000; distinct(w)",
        |lines| lines[1..].iter().all_unique() && lines[1..].concat().concat().len() <= 1000,
    ),
    ("n; repeat n { l r }; 1 <= n <= 300; 1 <= l <= r <= 400; disjoint(l, r)", |lines| {
        pairs(&lines[1..]).into_iter().flat_map(|(l, r)| l..=r).all_unique()
    }),
    (
        "n m; repeat n { l r }; 1 <= n, m <= 300; 0 <= l < r <= m; no_overlap(l, r); sorted(l)",
        |lines| pairs(&lines[1..]).into_iter().flat_map(|(l, r)| l..r).is_sorted_by(|a, b| a < b),
    ),
    (
        "n m s t; repeat m { u v }; 2 <= n <= 300; 1 <= m <= 400; 1 <= u < v <= n; 1 <= s, t <= n; connected(u, v, s, t)",
        |lines| {
            let back = lines[1..].iter().map(|line| vec![line[1], line[0]]);
            let both = lines.iter().cloned().chain(back).collect_vec();
            reached(&both, lines[0][2].parse().unwrap()).contains(&lines[0][3].parse().unwrap())
        },
    ),
    (
        "n k; repeat n { x y }; 1 <= n <= 300; 0 <= x, y, k <= 1e4; distinct(abs(x - k) + y)",
        |lines| {
            let k: i128 = lines[0][1].parse().unwrap();
            pairs(&lines[1..]).into_iter().map(|(x, y)| (x - k).abs() + y).all_unique()
        },
    ),
    (
        "n; repeat n { (x y)[2] }; 1 <= n <= 300; 0 <= x, y <= 99; distinct(all(x), all(y))",
        |lines| lines[1..].iter().flat_map(|line| line.chunks(2)).all_unique(),
    ),
    ("n; repeat n { a[3] }; 1 <= n <= 300; 1 <= a <= n; frequency(all(a)) == 3", |lines| {
        lines[1..].iter().flatten().counts().values().all(|&times| times == 3)
    }),
    ("a b; 1 <= a <= b <= 10^300", |lines| {
        let [a, b] = [0, 1].map(|at| (lines[0][at].len(), lines[0][at]));
        a <= b && b <= (301, &format!("1{:0300}", 0)) && !a.1.starts_with('0')
    }),
];

fn stays(steps: impl Iterator<Item = i128>, range: std::ops::RangeInclusive<i128>) -> bool {
    let mut total = 0;
    steps.into_iter().all(|step| {
        total += step;
        range.contains(&total)
    })
}

fn is_triangle([a, b, c]: [(i128, i128); 3]) -> bool {
    (b.0 - a.0) * (c.1 - a.1) != (b.1 - a.1) * (c.0 - a.0)
}

type Cells = Vec<(usize, usize)>;

fn cells(lines: &[Vec<&str>], letters: &str) -> Cells {
    let all = (0..lines.len() - 1).cartesian_product(0..lines[1][0].len());
    all.filter(|&(row, column)| letters.contains(&lines[row + 1][0][column..=column])).collect()
}

fn flooded(open: &Cells, mut wet: Cells) -> Cells {
    let (mut dry, mut at) =
        (open.iter().copied().filter(|cell| !wet.contains(cell)).collect_vec(), 0);
    while let Some(&(row, column)) = wet.get(at) {
        wet.extend(dry.extract_if(.., |cell| cell.0.abs_diff(row) + cell.1.abs_diff(column) == 1));
        at += 1;
    }
    wet
}

fn cancels(brackets: &str) -> bool {
    let shorter =
        ["()", "[]", "{}"].iter().fold(brackets.to_owned(), |text, pair| text.replace(pair, ""));
    shorter.is_empty() || shorter.len() < brackets.len() && cancels(&shorter)
}

fn pairs(lines: &[Vec<&str>]) -> Vec<(i128, i128)> {
    lines.iter().map(|line| (line[0].parse().unwrap(), line[1].parse().unwrap())).collect()
}

/// Whether every other vertex lies on the `inner` side of each edge.
fn is_convex(lines: &[Vec<&str>], inner: i128) -> bool {
    let points = pairs(&lines[1..]);
    points.iter().circular_tuple_windows().all(|(a, b)| {
        let sides = points.iter().map(|c| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0));
        sides.filter(|side| side.signum() == inner).count() == points.len() - 2
    })
}

fn reached(lines: &[Vec<&str>], start: i128) -> Vec<i128> {
    let (edges, mut all, mut at) = (pairs(&lines[1..]), vec![start], 0);
    while let Some(&from) = all.get(at) {
        all.extend(
            edges
                .iter()
                .filter(|edge| edge.0 == from && !all.contains(&edge.1))
                .map(|edge| edge.1)
                .unique()
                .collect_vec(),
        );
        at += 1;
    }
    all
}

fn holds(check: Check, input: &[u8]) -> bool {
    let lines = str::from_utf8(input).unwrap().lines().map(|line| line.split(' ').collect());
    check(&lines.collect_vec())
}

#[test]
fn what_is_drawn_edited_and_shrunk_keeps_its_fact_and_is_large_in_many_ways() {
    let dice = &mut Dice::new([9; 32]);
    for &(text, check) in SPARSE {
        let (format, mut edited) = (&parsed(text), 0);
        let inputs = corpus(format, 1);
        assert!(inputs.iter().all(|input| holds(check, input)), "{text}");
        let large = inputs.iter().filter(|input| format.open(&input[..]).unwrap().volume() >= 250);
        let large = large.unique().collect_vec();
        assert!(large.len() >= 8, "{} of {text}", large.len());
        for _ in 0..100 {
            let draft = format.open(&dice.choose(&inputs)[..]).unwrap();
            let input = draft
                .mutated(Reach::Local, &format.hints(), None, dice)
                .and_then(|mut one| one.finish(dice));
            edited += usize::from(
                input.inspect(|input| assert!(holds(check, input), "{text}")).is_some(),
            );
        }
        assert!(edited >= 40, "{edited} of {text}");
        let (least, _) = shrunk(format, large[0], |input| {
            holds(check, input.as_bytes()) || panic!("{text}: {input}")
        });
        assert!(least.len() <= 16, "{text}: {least}");
    }
}
