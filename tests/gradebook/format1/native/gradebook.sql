BEGIN TRANSACTION;
CREATE TABLE appeals (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
        part TEXT NOT NULL, reason TEXT NOT NULL, reply TEXT);
INSERT INTO "appeals" VALUES(1,'hw','ann','hw.2','I gave an example in class.',NULL);
INSERT INTO "appeals" VALUES(2,'hw','11','hw.1','Is this right?','Yes, it is.');
CREATE TABLE assignments (
        name TEXT PRIMARY KEY, title TEXT NOT NULL, parts TEXT NOT NULL,
        released INTEGER NOT NULL DEFAULT 0, shown INTEGER);
INSERT INTO "assignments" VALUES('hw','Homework','[{"id":"hw.1","title":"Doubling","max_score":2.0,"digest":"e81fac12887e1c95ffe43944","prompt":"Write `double(x)`, which returns $2x$.\n"},{"id":"hw.2","title":"Halving","max_score":4.0,"digest":"c70235f29155d72406c2a5a2","prompt":"Set `half` to half of `amount`, and say `why` halving undoes doubling.\n"}]',1,1);
CREATE TABLE backlog (
        id INTEGER PRIMARY KEY AUTOINCREMENT, submission INTEGER NOT NULL REFERENCES submissions,
        practice INTEGER NOT NULL, lane INTEGER NOT NULL, UNIQUE (submission, practice));
INSERT INTO "backlog" VALUES(7,2,0,1);
CREATE TABLE blobs (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
INSERT INTO "blobs" VALUES('4032b3de2beaafc8a8de8d81f4a91f31bee93f52279d5dcc76b8b22825cac197',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A202264656620646F75626C652878293A5C6E2020202072657475726E20782A2A32222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D2C207B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A2022776879203D202741206669727374207472792E27222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20342C20226E62666F726D61745F6D696E6F72223A20347D');
INSERT INTO "blobs" VALUES('37516e5787a89e4620407edb059048bd7373e5f6cb2933678c4bd5e81a5ed312',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A202264656620646F75626C652878293A5C6E2020202072657475726E2032202A2078222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D2C207B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A2022776879203D202748616C76696E672069732074686520696E76657273652E27222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20342C20226E62666F726D61745F6D696E6F72223A20347D');
INSERT INTO "blobs" VALUES('9c8efb4932ab2f26ed68a0d8051f2a5797dc31fd923e729b35abe6a0114e4fc3',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A202264656620646F75626C652878293A5C6E2020202072657475726E2032202A2078222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D2C207B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A2022776879203D202727222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20342C20226E62666F726D61745F6D696E6F72223A20347D');
INSERT INTO "blobs" VALUES('17a620ecbe7a5173f10a2f95c80a49a4c7f337a79efa63cba57a6e3ff6df22c0',X'7363616C65203D20320A');
INSERT INTO "blobs" VALUES('a178042d0b7885153b95e941b7ac498fab52e5ad760905cc69d0888bb275557e',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A202264656620646F75626C652878293A5C6E2020202072657475726E20782A2A32222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D2C207B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A2022776879203D202749742069732074686520696E76657273652C2061732034202F2032203D20322E27222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20342C20226E62666F726D61745F6D696E6F72223A20347D');
INSERT INTO "blobs" VALUES('b806e6426da29c8bfa2493f8fe3d2b21adab766cd37944bb6bc572dac6b94a7d',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A202264656620646F75626C652878293A5C6E2020202072657475726E20782A2A32222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D2C207B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A2022776879203D202727222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20342C20226E62666F726D61745F6D696E6F72223A20347D');
INSERT INTO "blobs" VALUES('320f04ae66a8fb51349ff6c07e385f1e3327ec5ea150b38dc893e40660023787',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A20226D61726B646F776E222C20226D65746164617461223A207B7D2C2022736F75726365223A202264656620646F75626C652878293A5C6E2020202072657475726E2032202A2078227D2C207B2263656C6C5F74797065223A2022636F6465222C20226D65746164617461223A207B7D2C2022736F75726365223A202223204E756D6265727320647261776E20666F72205C22616E6E5C225C6E616D6F756E74203D2034222C20226F757470757473223A205B5D2C2022657865637574696F6E5F636F756E74223A206E756C6C7D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20342C20226E62666F726D61745F6D696E6F72223A20347D');
INSERT INTO "blobs" VALUES('4cfc1865d5a1959eb48d6bc2756eecc64d56bcce6f8712ddf1b0db73841788b6',X'7B2263656C6C73223A205B');
INSERT INTO "blobs" VALUES('e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',X'');
CREATE TABLE counted (
        assignment TEXT NOT NULL, student TEXT NOT NULL,
        submission INTEGER NOT NULL REFERENCES submissions, PRIMARY KEY (assignment, student));
INSERT INTO "counted" VALUES('hw','ann',2);
INSERT INTO "counted" VALUES('hw','11',3);
INSERT INTO "counted" VALUES('hw','102',4);
INSERT INTO "counted" VALUES('hw','109',5);
INSERT INTO "counted" VALUES('hw','11@Moodle',6);
INSERT INTO "counted" VALUES('hw','dan',7);
INSERT INTO "counted" VALUES('hw','fay',8);
INSERT INTO "counted" VALUES('hw','gus',9);
INSERT INTO "counted" VALUES('hw','hal',10);
INSERT INTO "counted" VALUES('hw','ida',11);
CREATE TABLE dismissed_flags (
        submission INTEGER NOT NULL REFERENCES submissions, flag TEXT NOT NULL,
        PRIMARY KEY (submission, flag));
INSERT INTO "dismissed_flags" VALUES(4,'late by the LMS, which gives no time: no penalty was applied');
INSERT INTO "dismissed_flags" VALUES(5,'not on the roster');
INSERT INTO "dismissed_flags" VALUES(7,'2 attempts: the last is graded');
INSERT INTO "dismissed_flags" VALUES(8,'wrong variant: its numbers were drawn for ''ann'', and it was judged on those');
CREATE TABLE extensions (
        assignment TEXT NOT NULL, student TEXT NOT NULL, due TEXT NOT NULL,
        PRIMARY KEY (assignment, student));
INSERT INTO "extensions" VALUES('hw','ann','2026-03-09T23:59:59.999999+00:00');
INSERT INTO "extensions" VALUES('hw','dan','2026-03-09T23:59:59.999999+00:00');
CREATE TABLE links (
        digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL, person TEXT NOT NULL,
        PRIMARY KEY (role, person));
INSERT INTO "links" VALUES('40a5673a140e1935d91bfa2a3bb8e1c125a3b794010fd7b84159f6860bc2b9e7','instructor','instructor');
INSERT INTO "links" VALUES('82d00d89decba250fa91dec7e7e18bdfc103c85fefc9fa0b61c65826ba2d17ae','student','11');
INSERT INTO "links" VALUES('d404c682dcaea57dc11e38b0dc0c0a36a2df47faa20a0a3ebbdaeb45dfa13a68','student','ann');
INSERT INTO "links" VALUES('14d62a15eb864e86d93601df538aa8532d991d72181ca43d9efbf917fee56d58','student','bob');
INSERT INTO "links" VALUES('dde6d3d424320e2181e235959f3e2e8d9250a2282b402bf1674cb896962f7d88','student','cat');
INSERT INTO "links" VALUES('b43f22cbb6fc3f992ecc456b2d6809a6dda168966bc88a41614ab80810638547','student','dan');
INSERT INTO "links" VALUES('2b42b68885458c7302411fd80db704b3292c45985f63db9b60bedb547d8e4426','student','fay');
INSERT INTO "links" VALUES('aecfde44c8d33aa077c790efe4deb047cc07f348871af916a619f7b102d01ceb','student','gus');
INSERT INTO "links" VALUES('01727b7dece7b5e34e1157a98487c5a836d4dd5b471a51f644fcb5692c73b36f','student','hal');
INSERT INTO "links" VALUES('0475eebb1d51197d59c615fc2caeb3cdebefc038080226d96691768ea6c64c8d','student','ida');
INSERT INTO "links" VALUES('faaddf8b4dbb1f351c89d3595df3501c7853cc25420b9b800172618e14cb02fe','student','jon');
INSERT INTO "links" VALUES('397e5aa51c2104de1867946ead5144187e2d9c260ad121828e3a593defeb244b','student','kim');
INSERT INTO "links" VALUES('5966abbcb9203acd0b0f7edd3a3d5f46cc20133919b33a2c4814a63e2b282efc','assistant','tess');
CREATE TABLE log (
        id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, assignment TEXT NOT NULL,
        student TEXT NOT NULL, what TEXT NOT NULL);
INSERT INTO "log" VALUES(1,'2027-01-04T18:55:41+00:00','instructor','hw','trial','took the submission off the grade list');
INSERT INTO "log" VALUES(2,'2027-01-04T18:55:41+00:00','tess','hw','ann','marked hw.2 why from – to 2: Give an example.');
INSERT INTO "log" VALUES(3,'2027-01-04T18:55:41+00:00','instructor','hw','102','marked hw.1 from – to 0.5: Close.');
INSERT INTO "log" VALUES(4,'2027-01-04T18:55:42+00:00','instructor','hw','ida','marked hw.1 from – to –: Neat.');
INSERT INTO "log" VALUES(5,'2027-01-04T18:55:42+00:00','instructor','hw','ann','extended the due date to 2026-03-09 23:59 +0000');
INSERT INTO "log" VALUES(6,'2027-01-04T18:55:42+00:00','instructor','hw','dan','extended the due date to 2026-03-09 23:59 +0000');
INSERT INTO "log" VALUES(7,'2027-01-04T18:55:42+00:00','instructor','hw','102','dismissed the flag: late by the LMS, which gives no time: no penalty was applied');
INSERT INTO "log" VALUES(8,'2027-01-04T18:55:42+00:00','instructor','hw','109','dismissed the flag: not on the roster');
INSERT INTO "log" VALUES(9,'2027-01-04T18:55:42+00:00','instructor','hw','dan','dismissed the flag: 2 attempts: the last is graded');
INSERT INTO "log" VALUES(10,'2027-01-04T18:55:42+00:00','instructor','hw','fay','dismissed the flag: wrong variant: its numbers were drawn for ''ann'', and it was judged on those');
INSERT INTO "log" VALUES(11,'2027-01-04T18:55:42+00:00','instructor','hw','','released the grades');
INSERT INTO "log" VALUES(12,'2027-01-04T18:55:42+00:00','instructor','hw','11','answered a request on hw.1: Yes, it is.');
CREATE TABLE marks (
        assignment TEXT NOT NULL, student TEXT NOT NULL, part TEXT NOT NULL,
        "check" TEXT NOT NULL, score REAL, comment TEXT NOT NULL, marker TEXT NOT NULL,
        answer TEXT NOT NULL, version INTEGER NOT NULL, met TEXT NOT NULL,
        PRIMARY KEY (assignment, student, part, "check"));
INSERT INTO "marks" VALUES('hw','ann','hw.2','why',2.0,'Give an example.','tess','17a818cd352b8880',1,'["Names the inverse"]');
INSERT INTO "marks" VALUES('hw','102','hw.1','',0.5,'Close.','instructor','63bac3734c82dd8e',1,'[]');
INSERT INTO "marks" VALUES('hw','ida','hw.1','',NULL,'Neat.','instructor','0d810f2090e71bc9',1,'[]');
CREATE TABLE nbgrader (
        assignment TEXT NOT NULL, student TEXT NOT NULL, state BLOB NOT NULL,
        PRIMARY KEY (assignment, student));
CREATE TABLE people (id TEXT PRIMARY KEY, details TEXT NOT NULL);
INSERT INTO "people" VALUES('ann','{"id":"ann","name":"Ann Ash","email":"ann@example.org","aliases":[]}');
INSERT INTO "people" VALUES('bob','{"id":"bob","name":"Bob Birch","email":"","aliases":[]}');
INSERT INTO "people" VALUES('cat','{"id":"cat","name":"Cat Cedar","email":"","aliases":[]}');
INSERT INTO "people" VALUES('dan','{"id":"dan","name":"Dan Dogwood","email":"","aliases":[]}');
INSERT INTO "people" VALUES('11','{"id":"11","name":"Eve Elm","email":"","aliases":[]}');
INSERT INTO "people" VALUES('fay','{"id":"fay","name":"Fay Fir","email":"","aliases":[]}');
INSERT INTO "people" VALUES('gus','{"id":"gus","name":"Gus Gum","email":"","aliases":[]}');
INSERT INTO "people" VALUES('hal','{"id":"hal","name":"Hal Hazel","email":"","aliases":[]}');
INSERT INTO "people" VALUES('ida','{"id":"ida","name":"Ida Ivy","email":"","aliases":[]}');
INSERT INTO "people" VALUES('jon','{"id":"jon","name":"Jon Juniper","email":"","aliases":[]}');
INSERT INTO "people" VALUES('kim','{"id":"kim","name":"Kim Kauri","email":"","aliases":[]}');
CREATE TABLE results (
        run INTEGER NOT NULL REFERENCES runs, part TEXT NOT NULL, basis TEXT NOT NULL,
        result TEXT NOT NULL, PRIMARY KEY (run, part));
INSERT INTO "results" VALUES(1,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"failed","score":0.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"failed","score":0.0,"max_score":2.0,"detail":"double(x=669086739)\n  returned  447677064305654121\n  expected  1338173478"}],"hints":["Doubling is not squaring."],"behaviour":"fa37b96c7bdd6d166bbb90cd","code":"def double(x):\n    return x**2"}');
INSERT INTO "results" VALUES(1,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"needs-review","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"needs-review","score":0.0,"max_score":3.0,"detail":"`why` is marked by the instructor.","written":"A first try."}],"code":"why = ''A first try.''"}');
INSERT INTO "results" VALUES(2,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(2,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"needs-review","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"needs-review","score":0.0,"max_score":3.0,"detail":"`why` is marked by the instructor.","written":"Halving is the inverse."}],"code":"why = ''Halving is the inverse.''"}');
INSERT INTO "results" VALUES(3,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(3,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet."}],"code":"why = ''''"}');
INSERT INTO "results" VALUES(4,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(4,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"needs-review","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"needs-review","score":0.0,"max_score":3.0,"detail":"`why` is marked by the instructor.","written":"Halving is the inverse.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''Halving is the inverse.''"}');
INSERT INTO "results" VALUES(5,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(5,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''''"}');
INSERT INTO "results" VALUES(6,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"failed","score":0.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"failed","score":0.0,"max_score":2.0,"detail":"double(x=299483316)\n  returned  89690256562355856\n  expected  598966632"}],"hints":["Doubling is not squaring."],"behaviour":"00acbd0bc03d912a280e5ea9","code":"def double(x):\n    return x**2"}');
INSERT INTO "results" VALUES(6,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"needs-review","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"needs-review","score":0.0,"max_score":3.0,"detail":"`why` is marked by the instructor.","written":"It is the inverse, as 4 / 2 = 2.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''It is the inverse, as 4 / 2 = 2.''"}');
INSERT INTO "results" VALUES(7,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(7,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''''"}');
INSERT INTO "results" VALUES(8,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"failed","score":0.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"failed","score":0.0,"max_score":2.0,"detail":"double(x=299483316)\n  returned  89690256562355856\n  expected  598966632"}],"hints":["Doubling is not squaring."],"behaviour":"00acbd0bc03d912a280e5ea9","code":"def double(x):\n    return x**2"}');
INSERT INTO "results" VALUES(8,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''''"}');
INSERT INTO "results" VALUES(9,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(9,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''''"}');
INSERT INTO "results" VALUES(10,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(10,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` is not defined.","rubric":[["Names the inverse",2],["Gives an example",1]]}]}');
INSERT INTO "results" VALUES(13,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"passed","score":2.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"passed","score":2.0,"max_score":2.0}],"code":"def double(x):\n    return 2 * x"}');
INSERT INTO "results" VALUES(13,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''''"}');
INSERT INTO "results" VALUES(14,'hw.1','e81fac12887e1c95ffe43944 7c9d0bf6fb61b4fc','{"title":"Doubling","status":"failed","score":0.0,"max_score":2.0,"checks":[{"name":"whole_numbers","about":"Doubles whole numbers.","status":"failed","score":0.0,"max_score":2.0,"detail":"double(x=299483316)\n  returned  89690256562355856\n  expected  598966632"}],"hints":["Doubling is not squaring."],"behaviour":"00acbd0bc03d912a280e5ea9","code":"def double(x):\n    return x**2"}');
INSERT INTO "results" VALUES(14,'hw.2','c70235f29155d72406c2a5a2 7c9d0bf6fb61b4fc','{"title":"Halving","status":"unanswered","score":0.0,"max_score":4.0,"checks":[{"name":"half","about":"`half` is the right number.","status":"unanswered","score":0.0,"max_score":1.0,"detail":"`half` is not defined."},{"name":"why","about":"`why` is marked by the instructor.","status":"unanswered","score":0.0,"max_score":3.0,"detail":"`why` has no answer yet.","rubric":[["Names the inverse",2],["Gives an example",1]]}],"code":"why = ''''"}');
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, submission INTEGER NOT NULL REFERENCES submissions,
        practice INTEGER NOT NULL, at TEXT NOT NULL, seed TEXT NOT NULL, versions TEXT NOT NULL,
        flags TEXT NOT NULL, error TEXT);
INSERT INTO "runs" VALUES(1,1,1,'2027-01-04T18:55:39.495320+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(2,2,1,'2027-01-04T18:55:39.502796+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(3,3,1,'2027-01-04T18:55:39.532764+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(4,2,0,'2027-01-04T18:55:39.548232+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(5,3,0,'2027-01-04T18:55:39.562641+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(6,4,0,'2027-01-04T18:55:40.031189+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(7,5,0,'2027-01-04T18:55:40.047935+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(8,6,0,'2027-01-04T18:55:40.528200+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(9,7,0,'2027-01-04T18:55:40.960151+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(10,8,0,'2027-01-04T18:55:40.972452+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','["wrong variant: its numbers were drawn for ''ann'', and it was judged on those","cell 1 held an answer as text, and was run as code"]',NULL);
INSERT INTO "runs" VALUES(11,10,0,'2027-01-04T18:55:41.259224+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]','plain/hal.pdf: no notebook (.ipynb) or .py file was handed in; found only hal.pdf. Ask the student for the notebook.');
INSERT INTO "runs" VALUES(12,9,0,'2027-01-04T18:55:41.267469+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]','gus.ipynb is damaged or cut short: Expecting value: line 1 column 12 (char 11)');
INSERT INTO "runs" VALUES(13,11,0,'2027-01-04T18:55:41.401292+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
INSERT INTO "runs" VALUES(14,12,0,'2027-01-04T18:55:41.421383+00:00','a seed','grader-0.1.0+7d2332599de77300 python-3.11 ipython-9.19.1 matplotlib-3.11.2 mpmath-1.3.0 numpy-2.4.6 pandas-3.1.2 python_flint-0.9.0 scikit_learn-1.9.1 scipy-1.17.1 sympy-1.14.0 confined','[]',NULL);
CREATE TABLE sessions (
        digest TEXT PRIMARY KEY, role TEXT NOT NULL, person TEXT NOT NULL, ends REAL NOT NULL);
INSERT INTO "sessions" VALUES('aaeb737dd74a391c84908c3d68f2514e5c66c976db03ac2a79f0911477f533ad','student','ann',1.8016809392027175427e+09);
INSERT INTO "sessions" VALUES('96dcbbfacaf9223663df3d6621a524fdbf385ef2bd53fb24562ed07f7362e664','instructor','instructor',1.80168093920904827118e+09);
INSERT INTO "sessions" VALUES('78be81a7411a920db739caba1b5e7287a436ea4de5f2863730c555f45b36aebe','assistant','tess',1.80168093945559525496e+09);
INSERT INTO "sessions" VALUES('0416ff4c15e9c0518b007dceecc99ce0aa4e7475716527ffc7cd59d11fd598dd','student','11',1.80168093947092175493e+09);
INSERT INTO "sessions" VALUES('7b16c2b22694571a0451a83fbb2a6bfda65ec549bf8e0790bb14f2c9be5fa2fd','student','11',1.80168094218241834642e+09);
CREATE TABLE site (address TEXT NOT NULL);
INSERT INTO "site" VALUES('http://127.0.0.1:8000');
CREATE TABLE submissions (
        id INTEGER PRIMARY KEY, assignment TEXT NOT NULL, student TEXT NOT NULL,
        identity TEXT NOT NULL, details TEXT NOT NULL, UNIQUE (assignment, student, identity));
INSERT INTO "submissions" VALUES(1,'hw','ann','0a69ca3997b68b09da02aceaf1c161d9ed764c9b44bba8c58f08efc9db869389','{"student":"ann","filename":"hw.ipynb","content":"4032b3de2beaafc8a8de8d81f4a91f31bee93f52279d5dcc76b8b22825cac197","received_at":"2027-01-04T18:55:39.461515Z","name":"Ann Ash","submitted_at":"2027-01-04T18:55:39.461058Z","origin":"the site"}');
INSERT INTO "submissions" VALUES(2,'hw','ann','c2dc5024198a7f963a32c1585f188c0d98390d013c0a4c5a292ca4d15b0c9105','{"student":"ann","filename":"hw.ipynb","content":"37516e5787a89e4620407edb059048bd7373e5f6cb2933678c4bd5e81a5ed312","received_at":"2027-01-04T18:55:39.467151Z","name":"Ann Ash","submitted_at":"2027-01-04T18:55:39.466896Z","origin":"the site"}');
INSERT INTO "submissions" VALUES(3,'hw','11','22d026fd93538d26c720dffb7b37834bcd06b3b34a1df0b99e905adb7deb59ec','{"student":"11","filename":"hw.ipynb","content":"9c8efb4932ab2f26ed68a0d8051f2a5797dc31fd923e729b35abe6a0114e4fc3","received_at":"2027-01-04T18:55:39.475253Z","name":"Eve Elm","submitted_at":"2027-01-04T18:55:39.475043Z","origin":"the site"}');
INSERT INTO "submissions" VALUES(4,'hw','102','579897476553edb72e92dbac55e427052daf5212e09cd531afe4e4d565370b6d','{"student":"102","filename":"hw.ipynb","content":"a178042d0b7885153b95e941b7ac498fab52e5ad760905cc69d0888bb275557e","received_at":"2027-01-04T18:55:39.853035Z","files":{"helpers.py":"17a620ecbe7a5173f10a2f95c80a49a4c7f337a79efa63cba57a6e3ff6df22c0"},"name":"birchbob","late":true,"lms":"Canvas","origin":"birchbob_LATE_102_2_hw.ipynb"}');
INSERT INTO "submissions" VALUES(5,'hw','109','ecdfc2b203c6ba2e12387d7e36b1735eff2ad7e4470472a6a71cbbf28e77d4a0','{"student":"109","filename":"hw.ipynb","content":"9c8efb4932ab2f26ed68a0d8051f2a5797dc31fd923e729b35abe6a0114e4fc3","received_at":"2027-01-04T18:55:39.853329Z","name":"strangersam","lms":"Canvas","origin":"strangersam_109_4_hw.ipynb"}');
INSERT INTO "submissions" VALUES(6,'hw','11@Moodle','d00d5fc553da1fa055957c559a775d6edda33dd2919202d99916967b08515607','{"student":"11@Moodle","filename":"hw.ipynb","content":"b806e6426da29c8bfa2493f8fe3d2b21adab766cd37944bb6bc572dac6b94a7d","received_at":"2027-01-04T18:55:40.370723Z","name":"Cat Cedar","lms":"Moodle","origin":"Cat Cedar_11_assignsubmission_file"}');
INSERT INTO "submissions" VALUES(7,'hw','dan','7c3740c7bc65aafc75869326292031da57ba20ed2c74baa2e51551dd65d25d87','{"student":"dan","filename":"hw.ipynb","content":"9c8efb4932ab2f26ed68a0d8051f2a5797dc31fd923e729b35abe6a0114e4fc3","received_at":"2027-01-04T18:55:40.808024Z","submitted_at":"2026-03-08T10:00:00Z","lms":"Blackboard","origin":"Homework_dan_attempt_2026-03-08-10-00-00_hw.ipynb","flags":["2 attempts: the last is graded"]}');
INSERT INTO "submissions" VALUES(8,'hw','fay','375b865ea834e1bf61c9082b26d4924320141b4db31901e910e40210e29b60cc','{"student":"fay","filename":"hw.ipynb","content":"320f04ae66a8fb51349ff6c07e385f1e3327ec5ea150b38dc893e40660023787","received_at":"2027-01-04T18:55:40.808290Z","submitted_at":"2026-03-07T10:00:00Z","lms":"Blackboard","origin":"Homework_fay_attempt_2026-03-07-10-00-00_hw.ipynb"}');
INSERT INTO "submissions" VALUES(9,'hw','gus','fb7c33d5b8ecbd5b56d41e216f8aa99e48325fad8e503fa7a21ae3a68c68495e','{"student":"gus","filename":"gus.ipynb","content":"4cfc1865d5a1959eb48d6bc2756eecc64d56bcce6f8712ddf1b0db73841788b6","received_at":"2027-01-04T18:55:41.252401Z","origin":"plain/gus.ipynb"}');
INSERT INTO "submissions" VALUES(10,'hw','hal','26a4879476d9f72c828af51364eb64e76e52ef3d3719b8a54af5dc9e26cb805c','{"student":"hal","filename":"","content":"e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855","received_at":"2027-01-04T18:55:41.252596Z","origin":"plain/hal.pdf","error":"plain/hal.pdf: no notebook (.ipynb) or .py file was handed in; found only hal.pdf. Ask the student for the notebook."}');
INSERT INTO "submissions" VALUES(11,'hw','ida','11322c22cb6abbc2378d2beaa40484c4a3654ce5116fcf74a9628f07efcf549c','{"student":"ida","filename":"ida.ipynb","content":"9c8efb4932ab2f26ed68a0d8051f2a5797dc31fd923e729b35abe6a0114e4fc3","received_at":"2027-01-04T18:55:41.252733Z","origin":"plain/ida.ipynb"}');
INSERT INTO "submissions" VALUES(12,'hw','trial','f4888bfde8618ad5e7677110cd9aa754907314253a650750cf640debd2f42da0','{"student":"trial","filename":"trial.ipynb","content":"b806e6426da29c8bfa2493f8fe3d2b21adab766cd37944bb6bc572dac6b94a7d","received_at":"2027-01-04T18:55:41.252837Z","origin":"plain/trial.ipynb"}');
CREATE INDEX runs_by_submission ON runs (submission, practice);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('backlog',7);
COMMIT;
PRAGMA user_version = 1;
