use crate::{run_on, spellings};

#[test]
fn a_solution_reads_however_it_was_saved() {
    for text in [
        "1 3 0 2\n",
        ". Q . .\n. . . Q\nQ . x .\n. . Q .\n",
        ".Q..\n...Q\nQ...\n..Q.\n",
        "0 1 0 0\n0 0 0 1\n1 0 0 0\n0 0 1 0\n",
        "\"0\" \"1\" \"0\" \"0\"\n0001\n1000\n0010\n",
        "0.0 1.0 0.0 0.0\n0.00e+00 0.00e+00 0.00e+00 1.00e+00\n1 0 0 0\n0 0 1 0\n",
        "0E+00,1E+00,0,0\n0e0,0,0,1e0\n1,0,0,0\n0,0,1,0\n",
        "1E+00 3e0 0E+00 20e-1\n",
        "```\n1.0 3.0 0.0 2.0\n```\n",
        "[1,3,0,2]\n",
        "(1,3,0,2)\n",
        "[1 3 0 2]\n",
        "[1. 3.\n 0. 2.]\n",
        "1\n3\n0\n2\n",
        "1.0\n3.0\n0.0\n2.0\n",
        "1,\n3,\n0,\n2\n",
        "0. 1. 0. 0.\n0. 0. 0. 1.\n1. 0. 0. 0.\n0. 0. 1. 0.\n",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 1.]\n [1. 0. 0. 0.]\n [0. 0. 1. 0.]]\n",
        "[0,1,0,0]\n[0,0,0,1]\n[1,0,0,0]\n[0,0,1,0]\n",
        "['.Q..','...Q','Q...','..Q.',]\n",
        "[['','Q','',''],[None,None,None,'Q'],[1,0,0,0],[False,False,True,False]]\n",
        "01.0\n0.01\n1.00\n0.10\n",
        ",1,,\n,,,1\n1,,,\n,,1,\n",
        "0,1,2,3\n0,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,0\n",
        ",0,1,2,3\n0,,Q,,\n1,,,,Q\n2,Q,,,\n3,,,Q,\n",
        "{\"n\":4,\n\"columns\":[1,3,0,2]}\n",
        "[[0,1,0,0],\n[0,0,0,1],\n[1,0,0,0],\n[0,0,1,0]]\n",
        "[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"]\n",
    ] {
        for input in spellings(text) {
            assert_eq!(run_on("check", input).answer(), "valid: a solution for N=4\n", "{text}");
        }
    }
}

#[test]
fn a_list_reads_as_a_program_prints_or_states_it() {
    for text in ["(1, 3, 0, 2)", "array([1, 3, 0, 2])", "columns = [1, 3, 0, 2];"] {
        assert_eq!(run_on("check", text).answer(), "valid: a solution for N=4\n", "{text}");
    }
}

#[test]
fn a_failed_check_says_why() {
    for (text, fault) in [
        ("0 2 1 3", "the queens at (1,2) and (2,1) attack each other along a diagonal"),
        ("[1,3,0,3]", "the queens at (1,3) and (3,3) attack each other along a column"),
        ("Q.Q\n...\n...", "the queens at (0,0) and (0,2) attack each other along a row"),
        (
            "[[true,false],[false,true]]",
            "the queens at (0,0) and (1,1) attack each other along a diagonal",
        ),
        (".Q..\n....\nQ...\n..Q.", "row 1 has no queen"),
        (".Q..\n...Q\nQ...\n....", "row 3 has no queen"),
        (".", "row 0 has no queen"),
    ] {
        let run = run_on("check", text);
        assert_eq!((run.status, run.out), (1, format!("not a solution: {fault}\n")));
    }
}

#[test]
fn a_placement_may_be_far_larger_than_a_search_allows() {
    // A knight's move apart, which is a solution when N is prime to 6.
    let size = 100_001;
    let columns: String = (0..size).map(|row| format!("{} ", 2 * row % size)).collect();
    assert_eq!(run_on("check", columns).answer(), "valid: a solution for N=100001\n");
}

#[test]
fn damaged_input_never_panics() {
    let mut rng = fastrand::Rng::with_seed(7);
    let samples = ["1 3 0 2", ".Q..\n...Q\nQ.x.\n..Q.", r#"{"n":2,"columns":[[0,1],["Q","."]]}"#];
    for sample in samples.into_iter().cycle().take(150) {
        let mut bytes = sample.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..bytes.len());
            bytes[at] = rng.choice(*b"019-[]{\"Qx. \n\0\xff\xc3").unwrap();
        }
        for command in ["check", "count --board -"] {
            let run = run_on(command, &bytes);
            assert!(
                run.status <= 2 && run.out.lines().count() + run.err.lines().count() == 1,
                "{run:?}"
            );
        }
    }
}
