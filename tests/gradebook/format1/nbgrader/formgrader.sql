BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('e43177bfe90b');
CREATE TABLE assignment (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	duedate DATETIME, 
	course_id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name), 
	FOREIGN KEY(course_id) REFERENCES course (id)
);
INSERT INTO "assignment" VALUES('2e0eec7e71594327986b0f8ecab9f501','ps1','2026-03-03 00:00:00.000000','default_course');
CREATE TABLE base_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	notebook_id VARCHAR(32) NOT NULL, 
	type VARCHAR(50), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id, type), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "base_cell" VALUES('10ff5a6e561a44c6aeb55b241bb23317','f','127ce47718004beb9b9eb6f7ef875538','SolutionCell');
INSERT INTO "base_cell" VALUES('f7a4492eabd748c5ae78fda4559a395d','test','127ce47718004beb9b9eb6f7ef875538','GradeCell');
INSERT INTO "base_cell" VALUES('3d90c2c95dc040799cb16e4a738791e8','why','127ce47718004beb9b9eb6f7ef875538','GradeCell');
INSERT INTO "base_cell" VALUES('38d274d1be044ec99efd43d631bcc3f6','why','127ce47718004beb9b9eb6f7ef875538','SolutionCell');
CREATE TABLE comment (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_comment TEXT, 
	manual_comment TEXT, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "comment" VALUES('d7692ec98fe341b4a242a3913786fa13','1b129664614242fd9cbcdccaefd35997','10ff5a6e561a44c6aeb55b241bb23317',NULL,NULL);
INSERT INTO "comment" VALUES('d8d2c38c7ef74887ad8ed5978ac00153','1b129664614242fd9cbcdccaefd35997','38d274d1be044ec99efd43d631bcc3f6',NULL,'Nearly.');
INSERT INTO "comment" VALUES('d675373eb5924de19c8220e43b326850','6af0d0f497b2444db11c55cc5ffc7bac','10ff5a6e561a44c6aeb55b241bb23317',NULL,NULL);
INSERT INTO "comment" VALUES('fdca3ef69fac4dec9a297c4234f54b10','6af0d0f497b2444db11c55cc5ffc7bac','38d274d1be044ec99efd43d631bcc3f6',NULL,NULL);
CREATE TABLE course (
	id VARCHAR(128) NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (id)
);
INSERT INTO "course" VALUES('default_course');
CREATE TABLE grade (
	id VARCHAR(32) NOT NULL, 
	notebook_id VARCHAR(32), 
	cell_id VARCHAR(32), 
	auto_score FLOAT, 
	manual_score FLOAT, 
	extra_credit FLOAT, 
	needs_manual_grade BOOLEAN NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (cell_id, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES submitted_notebook (id), 
	FOREIGN KEY(cell_id) REFERENCES base_cell (id)
);
INSERT INTO "grade" VALUES('27307aa7ff03458d99a92031d5171b7f','1b129664614242fd9cbcdccaefd35997','f7a4492eabd748c5ae78fda4559a395d',1.0,NULL,0.25,0);
INSERT INTO "grade" VALUES('6e729f3855b04c1db14293991c934649','1b129664614242fd9cbcdccaefd35997','3d90c2c95dc040799cb16e4a738791e8',NULL,1.5,NULL,1);
INSERT INTO "grade" VALUES('3ba6fe30e0b74079a1daa3c9b48b58b8','6af0d0f497b2444db11c55cc5ffc7bac','f7a4492eabd748c5ae78fda4559a395d',1.0,NULL,NULL,0);
INSERT INTO "grade" VALUES('64510c7210ac41c7905285d1de1a25fb','6af0d0f497b2444db11c55cc5ffc7bac','3d90c2c95dc040799cb16e4a738791e8',NULL,NULL,NULL,1);
CREATE TABLE grade_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "grade_cells" VALUES('f7a4492eabd748c5ae78fda4559a395d',1.0,'code');
INSERT INTO "grade_cells" VALUES('3d90c2c95dc040799cb16e4a738791e8',2.0,'markdown');
CREATE TABLE notebook (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	assignment_id VARCHAR(32), 
	kernelspec VARCHAR(1024), 
	PRIMARY KEY (id), 
	UNIQUE (name, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id)
);
INSERT INTO "notebook" VALUES('127ce47718004beb9b9eb6f7ef875538','hw','2e0eec7e71594327986b0f8ecab9f501','{"name": "python3", "display_name": "python3", "language": "python"}');
CREATE TABLE solution_cells (
	id VARCHAR(32) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
INSERT INTO "solution_cells" VALUES('10ff5a6e561a44c6aeb55b241bb23317');
INSERT INTO "solution_cells" VALUES('38d274d1be044ec99efd43d631bcc3f6');
CREATE TABLE source_cell (
	id VARCHAR(32) NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	locked BOOLEAN NOT NULL, 
	source TEXT, 
	checksum VARCHAR(128), 
	notebook_id VARCHAR(32), 
	PRIMARY KEY (id), 
	UNIQUE (name, notebook_id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "source_cell" VALUES('fe5ec067d2e54fd7be4ef5cb18bc3818','f','code',0,'def f(x):
    # YOUR CODE HERE
    raise NotImplementedError()','442797c933e68e2367f4db0c9917a254','127ce47718004beb9b9eb6f7ef875538');
INSERT INTO "source_cell" VALUES('784c03a163004941a566542b85b29cf3','test','code',1,'assert f(1) == 1','d9fe945678e11a2f859e16ecb70a0726','127ce47718004beb9b9eb6f7ef875538');
INSERT INTO "source_cell" VALUES('658f804c14c14f288869475e4bb6acf2','why','markdown',0,'YOUR ANSWER HERE','91ce647a1fea1c5e62da5f8372244719','127ce47718004beb9b9eb6f7ef875538');
CREATE TABLE student (
	id VARCHAR(128) NOT NULL, 
	first_name VARCHAR(128), 
	last_name VARCHAR(128), 
	email VARCHAR(128), 
	lms_user_id VARCHAR(128), 
	PRIMARY KEY (id)
);
INSERT INTO "student" VALUES('ann','Ann','Ash',NULL,NULL);
INSERT INTO "student" VALUES('bob',NULL,NULL,NULL,NULL);
CREATE TABLE submitted_assignment (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	student_id VARCHAR(128), 
	timestamp DATETIME, 
	extension DATETIME, 
	PRIMARY KEY (id), 
	UNIQUE (assignment_id, student_id), 
	FOREIGN KEY(assignment_id) REFERENCES assignment (id), 
	FOREIGN KEY(student_id) REFERENCES student (id)
);
INSERT INTO "submitted_assignment" VALUES('e77c4bbf17a94ff4bb754415f2b87fab','2e0eec7e71594327986b0f8ecab9f501','ann','2026-03-02 12:00:00.000000',NULL);
INSERT INTO "submitted_assignment" VALUES('bedc5020467245d7b0d7ee17e26a9903','2e0eec7e71594327986b0f8ecab9f501','bob','2026-03-05 12:00:00.000000',NULL);
CREATE TABLE submitted_notebook (
	id VARCHAR(32) NOT NULL, 
	assignment_id VARCHAR(32), 
	notebook_id VARCHAR(32), 
	flagged BOOLEAN, 
	late_submission_penalty FLOAT, 
	PRIMARY KEY (id), 
	UNIQUE (notebook_id, assignment_id), 
	FOREIGN KEY(assignment_id) REFERENCES submitted_assignment (id), 
	FOREIGN KEY(notebook_id) REFERENCES notebook (id)
);
INSERT INTO "submitted_notebook" VALUES('1b129664614242fd9cbcdccaefd35997','e77c4bbf17a94ff4bb754415f2b87fab','127ce47718004beb9b9eb6f7ef875538',0,NULL);
INSERT INTO "submitted_notebook" VALUES('6af0d0f497b2444db11c55cc5ffc7bac','bedc5020467245d7b0d7ee17e26a9903','127ce47718004beb9b9eb6f7ef875538',0,1.0);
CREATE TABLE task_cells (
	id VARCHAR(32) NOT NULL, 
	max_score FLOAT NOT NULL, 
	cell_type VARCHAR(8) NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(id) REFERENCES base_cell (id)
);
COMMIT;
PRAGMA user_version = 0;
