//! C++ headers. The offsets here are those of `g++ -m32 -malign-double`, with the console's `long` of 8 bytes.

use super::Imported;

/// Asserts the offset of the field `z`. Each text is the inside of `struct update5`, or else a whole header.
#[track_caller]
fn assert_offsets(cases: &[(&str, usize)]) {
    for &(text, offset) in cases {
        let imported = Imported::from_bytes(whole(text)).unwrap_or_else(|error| panic!("{text}: {error:#}"));
        assert_eq!(imported.warnings, [""; 0], "{text}");
        let z = imported.layout().fields.into_iter().find(|field| field.name == "z");
        assert_eq!(z.map(|field| field.offset), Some(offset), "{text}");
    }
}

fn whole(text: &str) -> String {
    if text.contains("update5") { text.to_owned() } else { format!("struct update5 {{ {text} }};") }
}

#[test]
fn fields_get_their_names_types_and_counts() {
    let text = "#pragma wrench parser on\nstruct Pair { short a; char b; };\n\
        struct update5 { char flag; float speed[2]; /* c */ Pair pair[2]; mobylink door; Pair *next; };";
    let pairs = ["pair[0].a 12 i16 1", "pair[0].b 14 i8 1", "pair[1].a 16 i16 1", "pair[1].b 18 i8 1"];
    let wanted = [&["flag 0 i8 1", "speed 4 f32 2"][..], &pairs, &["door 20 moby 1", "next 24 pointer 1"]].concat();
    assert_eq!(Imported::from_bytes(text).unwrap().fields(), wanted);
}

#[test]
fn types_have_the_consoles_sizes() {
    assert_offsets(&[
        ("std::uint32_t a; int z;", 4),
        ("char a; long b; char z;", 16),
        ("short unsigned int a; bool b; char z;", 3),
        ("char a; double z;", 8),
        ("char a; u128 z;", 16),
        ("char a; vec4 z;", 16),
        ("int const a = 1; char z;", 4),
        ("enum E : unsigned char { A } e; char z;", 1),
        ("enum class E { A = SOMETHING }; E e; char z;", 4),
        ("struct Empty {} e; char z;", 1),
        ("typedef short mobylink; mobylink a; char z;", 2),
    ]);
}

#[test]
fn each_declarator_takes_its_own_room() {
    assert_offsets(&[
        ("int a = 1, b = 2; int z;", 8),
        ("char a{1}, b[2] = {1, 2}, z;", 3),
        ("char *a, b, z;", 5),
        ("char (*a)[40]; char z;", 4),
        ("void (*a[2])(int, char); char z;", 8),
        ("char a[2][3]; char z;", 6),
        ("char a[010]; char z;", 8),
        ("char a[0x20 - 0x1Cu]; char z;", 4),
        ("enum { A, B, COUNT }; char a[COUNT * 2]; char z;", 4),
        ("static constexpr int N = 3; char a[N]; char z;", 3),
        ("union { int a; char b[6]; }; char z;", 8),
    ]);
}

#[test]
fn what_takes_no_room_is_passed_over() {
    assert_offsets(&[
        ("static int a; typedef int T; using U = char; U b; char z;", 1),
        ("class update5 { public: update5() : a{1} {} ~update5(); char a; private: char z; };", 1),
        ("int get() const { return a; } bool operator==(int) const; char a; char z;", 1),
        ("static_assert(sizeof(int) == 4, \"}\"); char a; char z;", 1),
        ("int f(int a) { return a; } extern \"C\" { struct update5 { char a, z; }; }", 1),
    ]);
}

#[test]
fn a_name_means_the_type_of_its_own_scope() {
    assert_offsets(&[
        ("struct update5 { struct S { int a; } s; int z; }; struct B { struct S { int a, b; } s; };", 4),
        ("struct S { char a; }; namespace n { struct S { int a[3]; }; } struct update5 { n::S a; S b; char z; };", 13),
        ("struct S { char a; }; namespace n { struct S { int a; }; struct update5 { S a; ::S b; char z; }; }", 5),
        ("typedef struct Base { int a; } Base; typedef struct : Base { char z; } update5;", 4),
    ]);
}

#[test]
fn directives_are_followed() {
    assert_offsets(&[
        ("int a;\n#if 0\nint b;\n#endif\nint z;", 4),
        ("\n#if 0\n#if 1\nint b;\n#endif\nit's prose\n#elif 1\nchar a;\n#else\nint c;\n#endif\nchar z;", 1),
        ("#ifndef A_H\n#define A_H\n#define N \\\n (1 + 2)\nstruct update5 { char a[N * 2]; char z; };\n#endif", 6),
        ("#define NEW\nstruct update5 {\n#if defined(NEW)\nint a;\n#endif\nchar z; };", 4),
        ("char a; // \\\nint b;\nchar z;", 1),
        ("#ifdef PAL\nstruct Other { int a; };\n#endif\nstruct update5 { char a, z; };", 1),
    ]);
}

#[test]
fn packing_and_alignment_are_followed() {
    assert_offsets(&[
        ("#pragma pack(1)\nstruct update5 { char a; int z; };", 1),
        ("#pragma pack(push, 2)\nstruct P { char a; int b; };\n#pragma pack(pop)\nstruct update5 { P p; int z; };", 8),
        ("struct update5 { char a; int z; } __attribute__((packed));", 1),
        ("#define PACKED __attribute__((packed))\nstruct PACKED update5 { char a; int z; };", 1),
        ("char a; alignas(16) char z;", 16),
        ("struct alignas(8) S { char a; } s; char z;", 8),
        ("typedef float V[4] __attribute__((aligned(16))); char a; V z;", 16),
    ]);
}

#[test]
fn an_offset_in_a_comment_can_leave_a_gap() {
    assert_offsets(&[
        ("/* 0x00 */ int a; /* 0x10 */ int z;", 16),
        ("\n/* 0x00 */ int a;\n/* 0x10 */ int b;\nint z;\n", 20),
        ("\nint a; /* 0x40 */\nint z;\n", 4),
        ("/* 0x8 */ struct { /* 0x8 */ int a; /* 0xc */ int b; } s; int z;", 16),
    ]);
}

#[test]
fn bit_fields_have_their_own_values() {
    let imported = Imported::from_bytes(whole("unsigned a : 3; int b : 4; char z; unsigned c : 20;")).unwrap();
    assert_eq!(imported.values_in(&[0b0111_0101, 9, 0, 0, 7, 0, 0xF0, 0]), ["a=5", "b=-2", "z=9", "c=7"]);
}

#[test]
fn an_enum_gives_meanings() {
    let imported = Imported::from_bytes(whole("enum Mood { Calm, Angry = 1 << 2, Mad } mood;")).unwrap();
    assert_eq!(imported.values_in(&[5, 0, 0, 0]), ["mood=5 (Mad)"]);
}

#[test]
fn anything_else_costs_its_struct_and_is_named_by_line() {
    let second_lines = [
        "Unknown a; int z;",
        "char a[UNKNOWN]; int z;",
        "char a[sizeof(int)]; int z;",
        "std::array<int, 2> a; int z;",
        "virtual void f(); int z;",
        "PAD(4); int z;",
        "char PAD(4); int z;",
        "COMMON_FIELDS; int z;",
        "int a ALIGNED; int z;",
        "int f(), a; int z;",
        "long double a; int z;",
        "long a : 40; int z;",
        "int a __attribute__((mode(TI))); int z;",
        "[[no_unique_address]] char a; int z;",
        "/* 0x0 */ int a[2]; /* 0x4 */ int z;",
        "#ifdef PAL\nint a;\n#endif\nint z;",
        "#pragma options align=packed\nint z;",
        "struct update5 { char a; int z; } PACKED;",
        "struct PACKED update5 { char a; int z; };",
        "PACKED_STRUCT(update5, char a; int z;)",
        "struct update5 { update5 inner; int z; };",
        "struct B { int a; char b; }; struct update5 : B { char z; };",
        "struct A { int a; }; struct B { int b; }; struct update5 : A, B { char z; };",
        "typedef unsigned long u32; struct update5 { u32 a; int z; };",
        "struct update5 { int z; }; struct update5 { int a, z; };",
        "struct update5 { int z;",
    ];
    for second_line in second_lines {
        let rest = if second_line.contains("update5") {
            format!("\n{second_line}")
        } else {
            format!("struct update5 {{\n{second_line}\n}};")
        };
        let imported = Imported::from_bytes(format!("struct update6 {{ int good; }}; {rest}")).unwrap();
        assert_eq!(imported.layouts.all().map(|(key, _)| key.class).collect::<Vec<_>>(), [6], "{second_line}");
        let [warning] = &imported.warnings[..] else { panic!("{second_line}: {:?}", imported.warnings) };
        assert!(warning.starts_with("update5 is not imported"), "{warning}");
        assert!(warning.contains("list.h, line 2: "), "{second_line}: {warning}");
    }
}

#[test]
fn a_type_comes_from_the_same_header_then_the_game_then_the_common_folder() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("game_common/types.h", "struct A { char x[1]; }; struct B { char x[10]; }; struct C { char x[100]; };"),
        ("game_dl/types.h", "struct B { char x[20]; }; struct C { char x[200]; };"),
        ("game_dl/moby5.h", "struct C { char x[300]; }; struct update5 { A a; B b; C c; char z; };"),
    ];
    for (name, text) in files {
        std::fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    for path in [folder.path().to_owned(), folder.path().join("game_dl/moby5.h")] {
        assert_eq!(Imported::from_path(&path).unwrap().fields().last().unwrap(), "z 321 i8 1");
    }
}

#[test]
fn a_short_header_that_would_make_a_huge_layout_is_refused() {
    let values: String = (0..256).map(|number| format!("VALUE_NUMBER_{number},")).collect();
    let doubled = |pattern: &str| -> String {
        (1..31).map(|level| pattern.replace('@', &level.to_string()).replace('$', &(level - 1).to_string())).collect()
    };
    let headers = [
        format!("enum E {{ {values} }}; struct A {{ E a; int b; }}; struct update5 {{ A x[2048]; }};"),
        format!("struct S0 {{ char a; }}; {} struct update5 {{ S30 x; }};", doubled("struct S@ { S$ a, b; };")),
        format!("#define M0 a,\n{}struct update5 {{ int M30 z; }};", doubled("#define M@ M$ M$\n")),
        "struct update5 { int a[65536][65536][65536][65536]; };".to_owned(),
    ];
    for header in headers {
        let error = format!("{:#}", Imported::from_bytes(header).err().unwrap());
        assert!(error.contains("past the limit"), "{error}");
    }
}

#[test]
fn a_damaged_header_never_panics() {
    let header = "#pragma pack(push, 2)\n#define N (1 << 2)\nenum E : short { A = N, B };\n#if N > 1\n\
        namespace n { typedef struct S { /* 0x4 */ int (*f[2])(int), a : 3; } T; }\n#endif\n\
        struct update5 : n::T { union { E e[B]; char c = 'x'; }; void g() { } using U = n::S; U u; };";
    let words: Vec<&str> = header.split_inclusive([' ', '(', ';', '\n']).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut imported = 0;
    for _ in 0..500 {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..4) {
            damaged[random.usize(..words.len())] = if random.bool() { "" } else { words[random.usize(..words.len())] };
        }
        imported += usize::from(Imported::from_bytes(damaged.concat() + "struct update6 { int a; };").is_ok());
    }
    assert!(imported > 100, "{imported}");
}
